find_package(nlohmann_json CONFIG REQUIRED)

add_executable(tessera_bench
    batches.cpp forward/forward.cpp harness.cpp main.cpp meshing.cpp soak.cpp startup.cpp views.cpp voxels.cpp
    workloads.cpp)
add_dependencies(tessera_bench tessera_cli)
target_link_libraries(tessera_bench PRIVATE tessera::tessera nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
tessera_set_standards(tessera_bench)

# The baseline shades with the engine's own lighting code, so it alone looks inside the render module.
set(render ${PROJECT_SOURCE_DIR}/modules/render)
target_include_directories(tessera_bench PRIVATE . ${PROJECT_SOURCE_DIR}/tests ${render}/src ${render}/shaders)
tessera_compile_shaders(tessera_bench ${CMAKE_CURRENT_SOURCE_DIR}/forward
    SHADERS forward.vert forward.frag
    INCLUDE ${render}/shaders)

add_subdirectory(loading)

add_subdirectory(sprites)
