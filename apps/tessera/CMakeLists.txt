find_package(CLI11 CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)

add_executable(tessera_cli arguments.cpp info.cpp main.cpp render.cpp showcase.cpp values.cpp)
set_target_properties(tessera_cli PROPERTIES OUTPUT_NAME tessera)
target_compile_definitions(tessera_cli PRIVATE TESSERA_VERSION="${PROJECT_VERSION}")
target_link_libraries(tessera_cli PRIVATE tessera::tessera CLI11::CLI11 nlohmann_json::nlohmann_json)
tessera_set_standards(tessera_cli)
# Parsing arguments takes no time, and optimising it would take longer than any other file.
set_source_files_properties(arguments.cpp info.cpp PROPERTIES COMPILE_OPTIONS -O0)
