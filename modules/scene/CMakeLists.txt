find_package(EnTT CONFIG REQUIRED)

tessera_add_module(scene
    SOURCES src/choice.cpp src/hierarchy.cpp src/model_animation.cpp src/model_instance.cpp src/scene.cpp
    PUBLIC tessera::render EnTT::EnTT)

tessera_add_tests(scene
    SOURCES tests/animation_test.cpp tests/scene_test.cpp
    LIBRARIES tessera::scene tessera_test_render)
