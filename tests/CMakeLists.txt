add_library(tessera_test_support STATIC support/support.cpp)
target_include_directories(tessera_test_support PUBLIC .)
target_link_libraries(tessera_test_support PUBLIC tessera::core GTest::gmock)
tessera_set_standards(tessera_test_support)

add_subdirectory(setup)
