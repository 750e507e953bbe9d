tessera_add_tests(setup SOURCES mock_server.cpp run_test.cpp)
target_compile_definitions(setup_tests PRIVATE TESSERA_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
