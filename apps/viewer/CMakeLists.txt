# `tessera view` becomes this program.
add_executable(tessera_view
    arguments.cpp command_line.cpp inspector.cpp interface.cpp map_viewer.cpp outline.cpp settings.cpp tree.cpp
    viewer.cpp)
set_target_properties(tessera_view PROPERTIES OUTPUT_NAME tessera-view)
target_link_libraries(tessera_view PRIVATE tessera_cli_shared tessera::app)
tessera_set_standards(tessera_view)
tessera_compile_shaders(tessera_view ${CMAKE_CURRENT_SOURCE_DIR} SHADERS outline.comp)
# These only call libraries, so optimising them would gain nothing and slow the build.
set_source_files_properties(arguments.cpp command_line.cpp inspector.cpp interface.cpp settings.cpp
    PROPERTIES COMPILE_OPTIONS -O0)
