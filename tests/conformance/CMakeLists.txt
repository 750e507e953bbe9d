find_package(nlohmann_json CONFIG REQUIRED)
find_package(WebP CONFIG REQUIRED)

tessera_add_tests(conformance
    SOURCES conformance_test.cpp
    LIBRARIES tessera_test_render tessera::scene nlohmann_json::nlohmann_json WebP::webp)
