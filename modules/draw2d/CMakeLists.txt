tessera_add_module(draw2d
    SOURCES
        src/canvas.cpp src/glyph_atlas.cpp src/layout_cache.cpp src/node.cpp src/nodes.cpp src/particles.cpp
        src/shapes.cpp src/sheet.cpp src/text.cpp src/tile_map.cpp
    PUBLIC tessera::render)
# So that only programs with text link the font libraries.
set_source_files_properties(src/glyph_atlas.cpp src/layout_cache.cpp src/text.cpp
    PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# Lets a sprite's way through the canvas be inlined in position-independent code.
target_compile_options(tessera_draw2d PRIVATE -fno-semantic-interposition)

find_package(pugixml CONFIG REQUIRED)
tessera_add_tests(draw2d
    SOURCES tests/canvas_test.cpp tests/layout_cache_test.cpp tests/nodes_test.cpp tests/tile_map_test.cpp
    LIBRARIES tessera::draw2d pugixml::pugixml tessera_test_render)
tessera_add_tests(allocation SOURCES tests/allocation_test.cpp LIBRARIES tessera::draw2d tessera_test_render)
