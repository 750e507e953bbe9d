find_package(nlohmann_json CONFIG REQUIRED)

add_executable(tessera_cli
    arguments.cpp info.cpp map.cpp render.cpp timing.cpp
    jobs/outputs.cpp jobs/runner.cpp jobs/studio.cpp jobs/writer.cpp
    batch/batch.cpp batch/jobs_file.cpp batch/plan.cpp batch/reporter.cpp batch/thumbnails.cpp)
set_target_properties(tessera_cli PROPERTIES OUTPUT_NAME tessera)
target_include_directories(tessera_cli PRIVATE .)
target_compile_definitions(tessera_cli PRIVATE TESSERA_VERSION="${PROJECT_VERSION}")
target_link_libraries(tessera_cli PRIVATE tessera_cli_shared nlohmann_json::nlohmann_json)
tessera_set_standards(tessera_cli)
# Parsing arguments takes no time, and optimising it would take longer than any other file.
set_source_files_properties(arguments.cpp info.cpp PROPERTIES COMPILE_OPTIONS -O0)
