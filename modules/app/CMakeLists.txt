find_package(CLI11 CONFIG REQUIRED)
find_package(glfw3 3.4 CONFIG REQUIRED)
find_package(imgui CONFIG REQUIRED)
find_file(TESSERA_UI_FONT Ubuntu-R.ttf PATH_SUFFIXES fonts share/fonts/truetype/ubuntu REQUIRED)

tessera_add_module(app
    SOURCES
        src/app.cpp src/arguments.cpp src/cameras.cpp src/input.cpp src/keys.cpp src/loop.cpp
        src/picture.cpp src/presenter.cpp src/reloader.cpp src/script.cpp src/ui.cpp src/window.cpp
    PUBLIC tessera::draw2d tessera::scene imgui::imgui
    PRIVATE glfw CLI11::CLI11)
target_include_directories(tessera_app PRIVATE shaders)
target_compile_definitions(tessera_app PRIVATE GLFW_INCLUDE_NONE)
set_source_files_properties(src/arguments.cpp PROPERTIES COMPILE_OPTIONS -O0)
tessera_compile_shaders(tessera_app ${CMAKE_CURRENT_SOURCE_DIR}/shaders SHADERS ui.vert ui.frag)

file(READ ${TESSERA_UI_FONT} font HEX)
string(REGEX REPLACE ".." "0x\\0," font "${font}")
file(CONFIGURE OUTPUT tessera_app_generated/font.inc CONTENT "constexpr unsigned char font[] = {${font}};\n")

tessera_add_tests(app
    SOURCES tests/app_test.cpp tests/reload_test.cpp
    LIBRARIES tessera::app tessera_test_render)
