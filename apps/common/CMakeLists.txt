find_package(CLI11 CONFIG REQUIRED)

# What the programs share, main() included. Each of them defines cli::run().
add_library(tessera_cli_shared OBJECT
    interruption.cpp main.cpp map_staging.cpp option_table.cpp options.cpp showcase.cpp staging.cpp values.cpp)
target_include_directories(tessera_cli_shared PUBLIC .)
target_link_libraries(tessera_cli_shared PUBLIC tessera::tessera CLI11::CLI11)
tessera_set_standards(tessera_cli_shared)
# Parsing arguments takes no time, and optimising it would take longer than any other file.
set_source_files_properties(option_table.cpp options.cpp PROPERTIES COMPILE_OPTIONS -O0)
