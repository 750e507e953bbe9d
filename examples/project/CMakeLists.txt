# A project of your own. Copy this file and ../render_model.cpp, as main.cpp, into a folder.
cmake_minimum_required(VERSION 3.22)
project(thumbnail LANGUAGES CXX)

if(TESSERA_URL)
    include(FetchContent)
    FetchContent_Declare(tessera GIT_REPOSITORY ${TESSERA_URL} GIT_TAG main)
    FetchContent_MakeAvailable(tessera)
else()
    find_package(tessera 0.1 REQUIRED)
endif()

add_executable(thumbnail main.cpp)
target_link_libraries(thumbnail PRIVATE tessera::tessera)
