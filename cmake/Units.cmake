# Most of a file's time in the compiler goes on headers. docs/contributing.md says what joining files asks of them.

# Compiles the sources that a target has in each folder as one unit.
function(tessera_join_sources target)
    get_target_property(sources ${target} SOURCES)
    list(LENGTH sources count)
    if(count EQUAL 1 OR CMAKE_BUILD_TYPE STREQUAL Debug)
        return()
    endif()
    foreach(source IN LISTS sources)
        cmake_path(GET source PARENT_PATH folder)
        string(MAKE_C_IDENTIFIER "in_${folder}" unit)
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${unit})
    endforeach()
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    # GCC takes every included file for a header, where a file-local type would be a fault.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
endfunction()
