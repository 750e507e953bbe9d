find_package(nlohmann_json CONFIG REQUIRED)

tessera_add_tests(cli
    SOURCES cli_test.cpp
    LIBRARIES tessera_test_render nlohmann_json::nlohmann_json)
target_compile_definitions(cli_tests PRIVATE TESSERA_COMMAND="$<TARGET_FILE:tessera_cli>")
add_dependencies(cli_tests tessera_cli)

tessera_add_validated_run(cli.Showcase tessera_cli render --size 128x128 -o showcase.png)
