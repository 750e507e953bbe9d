add_executable(limits_bench limits.cpp)
target_link_libraries(limits_bench PRIVATE tessera_test_excess)
target_compile_options(limits_bench PRIVATE -O0)
tessera_set_standards(limits_bench)

# Times loading against TinyGLTF and Assimp. It is left out unless both are found, with stb_image.
find_package(assimp CONFIG QUIET)
find_package(nlohmann_json CONFIG REQUIRED)
find_path(TINYGLTF_FOLDER tiny_gltf.h PATHS /usr/include NO_CMAKE_FIND_ROOT_PATH)
find_path(STB_FOLDER stb_image.h PATHS /usr/include/stb NO_CMAKE_FIND_ROOT_PATH)
if(NOT assimp_FOUND OR NOT TINYGLTF_FOLDER OR NOT STB_FOLDER)
    return()
endif()

# The system's include folder would hide the toolchain's C library, so only these two headers are linked in.
set(headers ${CMAKE_CURRENT_BINARY_DIR}/peers)
file(MAKE_DIRECTORY ${headers})
file(CREATE_LINK ${TINYGLTF_FOLDER}/tiny_gltf.h ${headers}/tiny_gltf.h SYMBOLIC)
file(CREATE_LINK ${STB_FOLDER}/stb_image.h ${headers}/stb_image.h SYMBOLIC)

add_executable(loading_bench main.cpp peers.cpp)
target_include_directories(loading_bench SYSTEM PRIVATE ${headers})
target_link_libraries(loading_bench PRIVATE bench_measure assimp::assimp nlohmann_json::nlohmann_json)
tessera_set_standards(loading_bench)
add_dependencies(tessera_bench loading_bench)
