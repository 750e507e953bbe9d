add_library(tessera_coverage STATIC coverage.cpp)
target_compile_options(tessera_coverage PRIVATE -O2 -fno-sanitize=all)
tessera_set_standards(tessera_coverage)

# The parsers of modules that need a device are built on their own, and what they do not call is dropped.
set(app ${PROJECT_SOURCE_DIR}/modules/app/src)
set(common ${PROJECT_SOURCE_DIR}/apps/common)
set(cli ${PROJECT_SOURCE_DIR}/apps/tessera)
if(TESSERA_SANITIZE)
    set(borrowed ${app}/keys.cpp ${app}/script.cpp
        ${cli}/batch/jobs_file.cpp ${cli}/jobs/outputs.cpp ${cli}/jobs/writer.cpp
        ${common}/option_table.cpp ${common}/values.cpp
        ${PROJECT_SOURCE_DIR}/modules/render/src/views/camera.cpp)
    set_source_files_properties(${borrowed} PROPERTIES
        COMPILE_OPTIONS "-O0;-ffunction-sections;-fsanitize-coverage=trace-pc")
endif()

find_package(TBB CONFIG REQUIRED)
find_package(zstd CONFIG REQUIRED)
# Other builds know its files only so that they are linted.
add_executable(tessera_fuzz EXCLUDE_FROM_ALL allocator.cpp main.cpp mutator.cpp parsers.cpp ${borrowed})
target_include_directories(tessera_fuzz PRIVATE ${cli} ${common} ${PROJECT_SOURCE_DIR}/modules/voxel/src)
target_compile_definitions(tessera_fuzz PRIVATE GLFW_INCLUDE_NONE)
target_link_libraries(tessera_fuzz PRIVATE tessera::assets tessera_coverage TBB::tbb zstd::libzstd_shared
    $<COMPILE_ONLY:tessera::app>)
target_link_options(tessera_fuzz PRIVATE LINKER:--gc-sections)
tessera_set_standards(tessera_fuzz)
