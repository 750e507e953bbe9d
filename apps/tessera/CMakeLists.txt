find_package(CLI11 CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)

# What the command shares with its viewer, main() included. Each program defines cli::run().
add_library(tessera_cli_shared OBJECT
    interruption.cpp main.cpp map_staging.cpp option_table.cpp options.cpp showcase.cpp staging.cpp values.cpp)
target_include_directories(tessera_cli_shared PUBLIC .)
target_link_libraries(tessera_cli_shared PUBLIC tessera::tessera CLI11::CLI11)
tessera_set_standards(tessera_cli_shared)

add_executable(tessera_cli
    arguments.cpp info.cpp map.cpp outputs.cpp render.cpp runner.cpp studio.cpp timing.cpp
    writer.cpp
    batch/batch.cpp batch/jobs_file.cpp batch/plan.cpp batch/reporter.cpp batch/thumbnails.cpp)
set_target_properties(tessera_cli PROPERTIES OUTPUT_NAME tessera)
target_compile_definitions(tessera_cli PRIVATE TESSERA_VERSION="${PROJECT_VERSION}")
target_link_libraries(tessera_cli PRIVATE tessera_cli_shared nlohmann_json::nlohmann_json)
tessera_set_standards(tessera_cli)
# Parsing arguments takes no time, and optimising it would take longer than any other file.
set_source_files_properties(arguments.cpp info.cpp option_table.cpp options.cpp PROPERTIES COMPILE_OPTIONS -O0)
