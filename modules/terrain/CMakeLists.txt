tessera_add_module(terrain
    SOURCES src/atlas.cpp src/builder.cpp src/exchange.cpp src/layout.cpp src/terrain.cpp src/textures.cpp src/tile.cpp
    PUBLIC tessera::scene tessera::voxel)

tessera_add_tests(terrain
    SOURCES tests/exchange_test.cpp tests/terrain_test.cpp
    LIBRARIES tessera::terrain tessera_test_render)
