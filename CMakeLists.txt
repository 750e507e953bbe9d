cmake_minimum_required(VERSION 3.28)
project(tessera VERSION 0.1.0 LANGUAGES CXX)

option(TESSERA_BUILD_TESTS "Build the tests, examples and benchmarks" ${PROJECT_IS_TOP_LEVEL})

set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(cmake/Modules.cmake)

if(TESSERA_BUILD_TESTS)
    enable_testing()
    find_package(GTest CONFIG REQUIRED)
    include(GoogleTest)
endif()

find_package(fmt CONFIG REQUIRED)

add_subdirectory(modules/core)
add_subdirectory(modules/assets)
add_subdirectory(modules/gpu)
add_subdirectory(modules/graph)

if(TESSERA_BUILD_TESTS)
    add_subdirectory(tests)
endif()
