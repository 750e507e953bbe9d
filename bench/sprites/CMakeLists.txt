# Times sprites and tile maps. The comparison with SDL's GPU renderer is left out unless SDL is found.
add_executable(sprites_bench main.cpp)
target_link_libraries(sprites_bench PRIVATE tessera::draw2d)
tessera_set_standards(sprites_bench)

find_package(SDL3 3.4 CONFIG QUIET)
if(SDL3_FOUND)
    target_sources(sprites_bench PRIVATE sdl.cpp)
    target_compile_definitions(sprites_bench PRIVATE TESSERA_HAS_SDL)
    target_link_libraries(sprites_bench PRIVATE SDL3::SDL3)
endif()
