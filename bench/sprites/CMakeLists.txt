# The peer for sprites. It is left out unless SDL is found.
find_package(SDL3 3.4 CONFIG QUIET)
if(SDL3_FOUND)
    add_executable(sdl_peer sdl.cpp)
    target_link_libraries(sdl_peer PRIVATE bench_measure SDL3::SDL3)
    # The Vulkan loader does not look for drivers in an environment's own prefix.
    find_file(TESSERA_LAVAPIPE_MANIFEST lvp_icd.${CMAKE_SYSTEM_PROCESSOR}.json PATH_SUFFIXES share/vulkan/icd.d)
    target_compile_definitions(sdl_peer PRIVATE LAVAPIPE_MANIFEST="${TESSERA_LAVAPIPE_MANIFEST}")
    tessera_set_standards(sdl_peer)
    add_dependencies(tessera_bench sdl_peer)
endif()
