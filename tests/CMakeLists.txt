add_library(tessera_test_support STATIC support/support.cpp)
target_include_directories(tessera_test_support PUBLIC .)
target_link_libraries(tessera_test_support PUBLIC tessera::core GTest::gmock)
tessera_set_standards(tessera_test_support)

add_library(tessera_test_gpu STATIC support/gpu.cpp)
target_link_libraries(tessera_test_gpu PUBLIC tessera_test_support tessera::gpu)
tessera_set_standards(tessera_test_gpu)
tessera_compile_shaders(tessera_test_gpu ${CMAKE_CURRENT_SOURCE_DIR}/support SHADERS multiply.comp)

add_library(tessera_test_render STATIC support/pictures.cpp support/render.cpp)
target_link_libraries(tessera_test_render PUBLIC tessera_test_gpu tessera::render)
tessera_set_standards(tessera_test_render)

add_subdirectory(cli)
add_subdirectory(conformance)
add_subdirectory(docs)
add_subdirectory(setup)
add_subdirectory(viewer)
