find_package(EnTT CONFIG REQUIRED)

tessera_add_module(scene
    SOURCES src/hierarchy.cpp src/scene.cpp
    PUBLIC tessera::render EnTT::EnTT)
