# `tessera sandbox` becomes this program.
add_executable(tessera_sandbox arguments.cpp game.cpp hud.cpp player.cpp sky.cpp water.cpp)
set_target_properties(tessera_sandbox PROPERTIES OUTPUT_NAME tessera-sandbox)
target_link_libraries(tessera_sandbox PRIVATE tessera_cli_shared tessera::app)
tessera_set_standards(tessera_sandbox)
tessera_compile_shaders(tessera_sandbox ${CMAKE_CURRENT_SOURCE_DIR} SHADERS sky.comp)
set_source_files_properties(arguments.cpp PROPERTIES COMPILE_OPTIONS -O0)
