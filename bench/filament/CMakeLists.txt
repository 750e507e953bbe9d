# The Filament side of the benchmarks. It is a project of its own because it links Debian's libraries, and so
# is built by the system's compiler. ./run bench builds it in build/filament.
cmake_minimum_required(VERSION 3.25)
project(filament_peer LANGUAGES CXX)

set(TESSERA_ENVIRONMENT "" CACHE PATH "The environment that holds lavapipe")
set(TESSERA_SAMPLE_ASSETS "" CACHE PATH "The folder that holds environments/")
set(CMAKE_CXX_STANDARD 17) # Filament 1.9's headers are not valid C++20
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_package(filament CONFIG REQUIRED)
find_program(MATC matc REQUIRED)
find_program(CMGEN cmgen REQUIRED)

add_custom_command(OUTPUT sphere.filamat
    COMMAND ${MATC} --api vulkan --platform desktop -o sphere.filamat ${PROJECT_SOURCE_DIR}/sphere.mat
    DEPENDS sphere.mat
    VERBATIM)
set(data sphere.filamat)

set(panorama ${TESSERA_SAMPLE_ASSETS}/environments/aircraft_workshop_01_1k.hdr)
if(EXISTS ${panorama})
    add_custom_command(OUTPUT ibl/ibl_ibl.ktx
        COMMAND ${CMGEN} --quiet --format=ktx --deploy=ibl ${panorama}
        DEPENDS ${panorama}
        VERBATIM)
    list(APPEND data ibl/ibl_ibl.ktx)
endif()

add_executable(filament_peer main.cpp options.cpp scenes.cpp ${data})
target_compile_options(filament_peer PRIVATE -Wall -Wextra -Werror)
target_compile_definitions(filament_peer PRIVATE
    LAVAPIPE_MANIFEST="${TESSERA_ENVIRONMENT}/share/vulkan/icd.d/lvp_icd.${CMAKE_SYSTEM_PROCESSOR}.json")
target_link_libraries(filament_peer PRIVATE
    filament::filament filament::geometry filament::gltfio_core filament::image)

# The environment's lavapipe needs a newer libstdc++ than Debian's, and a process loads only one.
set_target_properties(filament_peer PROPERTIES BUILD_RPATH ${TESSERA_ENVIRONMENT}/lib)
target_link_options(filament_peer PRIVATE LINKER:--disable-new-dtags)
