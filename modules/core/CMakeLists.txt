find_package(glm CONFIG REQUIRED)
find_package(TBB CONFIG REQUIRED)

tessera_add_module(core
    SOURCES src/error.cpp src/file.cpp src/log.cpp src/math.cpp src/parallel.cpp
    PUBLIC glm::glm-header-only
    PRIVATE TBB::tbb)

tessera_add_tests(core
    SOURCES tests/core_test.cpp
    LIBRARIES tessera::core)
