find_package(nlohmann_json CONFIG REQUIRED)

add_library(bench_measure STATIC measure/measure.cpp)
target_include_directories(bench_measure PUBLIC .)
target_link_libraries(bench_measure PUBLIC tessera::assets PRIVATE nlohmann_json::nlohmann_json)
tessera_set_standards(bench_measure)

add_executable(tessera_bench
    batches.cpp cases.cpp commands.cpp crowd.cpp files.cpp forward/forward.cpp forward/model.cpp forward/terrain.cpp
    harness.cpp main.cpp meshing.cpp scenes/save.cpp scenes/scenes.cpp soak.cpp sprites/sprites.cpp startup.cpp
    suite/process.cpp suite/report.cpp suite/suite.cpp views.cpp voxels.cpp workloads.cpp)
add_dependencies(tessera_bench tessera_cli tessera_sandbox)
target_link_libraries(tessera_bench PRIVATE bench_measure tessera::tessera nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
tessera_set_standards(tessera_bench)

# The baseline shades with the engine's own lighting code, so it alone looks inside the render module.
set(render ${PROJECT_SOURCE_DIR}/modules/render)
target_include_directories(tessera_bench PRIVATE ${PROJECT_SOURCE_DIR}/tests ${render}/src ${render}/shaders)
tessera_compile_shaders(tessera_bench ${CMAKE_CURRENT_SOURCE_DIR}/forward
    SHADERS forward.vert forward.frag capture.frag
    INCLUDE ${render}/shaders)

add_subdirectory(loading)
add_subdirectory(sprites)
