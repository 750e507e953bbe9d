tessera_add_module(terrain
    SOURCES src/atlas.cpp src/builder.cpp src/exchange.cpp src/layout.cpp src/terrain.cpp src/textures.cpp src/tile.cpp
    PUBLIC tessera::scene tessera::voxel)
