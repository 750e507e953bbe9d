find_package(hwy CONFIG REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(Threads REQUIRED)
find_package(zstd CONFIG REQUIRED)

set(landscape src/landscape/caves.cpp src/landscape/landscape.cpp src/landscape/map.cpp src/landscape/noise.cpp
    src/landscape/trees.cpp)
tessera_add_module(voxel
    SOURCES
        src/blocks.cpp src/column.cpp src/columns.cpp src/history.cpp src/queries.cpp src/workspace.cpp src/world.cpp
        src/meshing/greedy.cpp src/meshing/light.cpp src/meshing/mesher.cpp src/meshing/seam.cpp
        src/storage/codec.cpp src/storage/database.cpp src/storage/edit_store.cpp src/storage/world_file.cpp
        ${landscape}
    PUBLIC tessera::core
    PRIVATE hwy::hwy SQLite3::SQLite3 Threads::Threads zstd::libzstd_shared)
# A saved world needs the same terrain on every processor, so no multiply may be fused with an add.
set_source_files_properties(${landscape} PROPERTIES COMPILE_OPTIONS -ffp-contract=off)
# These include themselves.
set_source_files_properties(src/landscape/noise.cpp src/meshing/greedy.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# Kernels are built for AVX-512, AVX2 and the baseline, and chosen at run time.
target_compile_definitions(tessera_voxel PRIVATE
    "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4|HWY_AVX3_DL|HWY_AVX3_ZEN4|HWY_AVX3_SPR|HWY_AVX10_2|HWY_ALL_SVE)")

tessera_add_tests(voxel NO_GPU TOO_SLOW *WhenKilledAtAnyMoment:*EqualsAFullRebuild
    SOURCES
        tests/chunk_test.cpp tests/greedy_test.cpp tests/landscape_test.cpp tests/mesher_test.cpp
        tests/storage_test.cpp tests/world_test.cpp
    LIBRARIES tessera::voxel hwy::hwy zstd::libzstd_shared)
