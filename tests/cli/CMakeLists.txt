find_package(nlohmann_json CONFIG REQUIRED)
find_package(Vulkan REQUIRED)

add_library(tessera_failing_driver MODULE failing_driver.cpp)
target_link_libraries(tessera_failing_driver PRIVATE Vulkan::Headers ${CMAKE_DL_LIBS})
tessera_set_standards(tessera_failing_driver)

tessera_add_tests(cli
    SOURCES batch_test.cpp cli_test.cpp command.cpp data_test.cpp fault_test.cpp
    LIBRARIES tessera_test_render nlohmann_json::nlohmann_json)
target_compile_definitions(cli_tests PRIVATE
    TESSERA_COMMAND="$<TARGET_FILE:tessera_cli>" TESSERA_FAILING_DRIVER="$<TARGET_FILE:tessera_failing_driver>")
add_dependencies(cli_tests tessera_cli tessera_failing_driver)

tessera_add_validated_run(cli.Showcase tessera_cli render --size 128x128 -o showcase.png)
