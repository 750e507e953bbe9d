# A project of its own: copy this folder anywhere, and see docs/getting-started.md.
cmake_minimum_required(VERSION 3.22)
project(game LANGUAGES CXX)

find_package(tessera 0.1 REQUIRED)
add_executable(game game.cpp)
target_link_libraries(game PRIVATE tessera::tessera tessera::app)
