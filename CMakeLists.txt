cmake_minimum_required(VERSION 3.28)
project(tessera VERSION 0.1.0 LANGUAGES CXX)

option(TESSERA_BUILD_TESTS "Build the tests, examples and benchmarks" ${PROJECT_IS_TOP_LEVEL})

set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(cmake/Modules.cmake)
include(cmake/Sanitizers.cmake)
include(cmake/Shaders.cmake)
include(cmake/Units.cmake)

if(TESSERA_BUILD_TESTS)
    enable_testing()
    find_package(GTest CONFIG REQUIRED)
    include(GoogleTest)
endif()

find_package(fmt CONFIG REQUIRED)

add_subdirectory(modules/core)
add_subdirectory(modules/voxel)
add_subdirectory(modules/assets)
add_subdirectory(modules/gpu)
add_subdirectory(modules/graph)
add_subdirectory(modules/render)
add_subdirectory(modules/scene)
add_subdirectory(modules/draw2d)
add_subdirectory(modules/terrain)
add_subdirectory(modules/app)

add_library(tessera INTERFACE)
add_library(tessera::tessera ALIAS tessera)
target_include_directories(tessera INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(tessera INTERFACE tessera::scene tessera::draw2d tessera::terrain)

# A project that fetches Tessera gets the libraries, and builds only those that it links.
if(NOT PROJECT_IS_TOP_LEVEL)
    set_directory_properties(PROPERTIES EXCLUDE_FROM_ALL ON)
    return()
endif()

add_subdirectory(apps/common)
add_subdirectory(apps/tessera)
add_subdirectory(apps/sandbox)
add_subdirectory(apps/viewer)
if(TESSERA_BUILD_TESTS)
    add_subdirectory(bench)
    add_subdirectory(examples)
    add_subdirectory(tests)
endif()

include(cmake/Install.cmake)
