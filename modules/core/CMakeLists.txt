find_package(glm CONFIG REQUIRED)
find_package(TBB CONFIG REQUIRED)

set(parallel src/parallel.cpp)
if(TESSERA_SANITIZE STREQUAL thread)
    set(parallel tests/plain_threads.cpp)
endif()

tessera_add_module(core
    SOURCES src/error.cpp src/file.cpp src/log.cpp src/math.cpp src/memory.cpp src/pose.cpp ${parallel}
    PUBLIC glm::glm-header-only
    PRIVATE TBB::tbb)

tessera_add_tests(core NO_GPU
    SOURCES tests/core_test.cpp
    LIBRARIES tessera::core)
