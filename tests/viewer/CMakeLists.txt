tessera_add_tests(viewer
    SOURCES display.cpp sandbox_test.cpp viewer_test.cpp
    LIBRARIES tessera_test_render)
target_compile_definitions(viewer_tests PRIVATE TESSERA_FOLDER="$<TARGET_FILE_DIR:tessera_cli>")
add_dependencies(viewer_tests tessera_cli tessera_sandbox tessera_view example_fly_through)
