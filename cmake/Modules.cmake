# The language level and warnings that all of the project's own code is held to.
function(tessera_set_standards target)
    target_compile_features(${target} PUBLIC cxx_std_20)
    set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF)
    target_compile_options(${target} PRIVATE
        -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wold-style-cast
        -Wnon-virtual-dtor -Woverloaded-virtual -Wimplicit-fallthrough
        # Descriptor structs are meant to be filled in part.
        -Wno-missing-field-initializers)
    target_link_libraries(${target} PRIVATE $<BUILD_INTERFACE:fmt::fmt>)
    tessera_join_sources(${target})
endfunction()

# Makes the target's code report the branches that it takes.
function(tessera_guide_fuzzer target)
    target_compile_options(${target} PRIVATE -fsanitize-coverage=trace-pc)
    target_link_libraries(${target} PRIVATE $<BUILD_INTERFACE:tessera_coverage>)
endfunction()

# Notes the files behind another project's library, which an installed Tessera finds by their names.
function(tessera_note_dependency library)
    if(IS_ABSOLUTE ${library})
        set_property(GLOBAL APPEND PROPERTY TESSERA_DEPENDENCIES ${library})
    elseif(TARGET ${library})
        get_target_property(type ${library} TYPE)
        if(NOT type STREQUAL INTERFACE_LIBRARY)
            get_target_property(file ${library} LOCATION)
            tessera_note_dependency(${file})
        endif()
        get_property(others TARGET ${library} PROPERTY INTERFACE_LINK_LIBRARIES)
        foreach(other IN LISTS others)
            tessera_note_dependency(${other})
        endforeach()
    endif()
endfunction()

# Defines tessera::<name> from the calling folder. A module sees only the headers of the modules that it
# links, which is what keeps includes pointing one way.
function(tessera_add_module name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PUBLIC;PRIVATE")
    set(target tessera_${name})
    add_library(${target} STATIC ${arg_SOURCES})
    add_library(tessera::${name} ALIAS ${target})
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
    target_include_directories(${target}
        PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
        PRIVATE src)
    foreach(scope PUBLIC PRIVATE)
        foreach(library IN LISTS arg_${scope})
            if(NOT library MATCHES ^tessera::)
                tessera_note_dependency(${library})
                set(library $<BUILD_INTERFACE:${library}>)
            endif()
            target_link_libraries(${target} ${scope} ${library})
        endforeach()
    endforeach()
    tessera_note_dependency(fmt::fmt)
    target_link_libraries(${target} INTERFACE $<INSTALL_INTERFACE:tessera::dependencies>)
    tessera_set_standards(${target})
    if(TESSERA_SANITIZE STREQUAL address)
        tessera_guide_fuzzer(${target})
    endif()
    set_property(GLOBAL APPEND PROPERTY TESSERA_MODULES ${target})
endfunction()

if(TESSERA_BUILD_TESTS)
    # The Vulkan loader does not look for layers in an environment's own prefix.
    find_path(TESSERA_LAYER_FOLDER VkLayer_khronos_validation.json
        PATH_SUFFIXES share/vulkan/explicit_layer.d REQUIRED)
    add_custom_target(cpu_tests)
endif()

# Defines the test program <name>_tests, and registers each of its cases with CTest. Those marked NO_GPU
# also run under the sanitizers, as part of the target cpu_tests, but for the cases that TOO_SLOW matches.
function(tessera_add_tests name)
    if(NOT TESSERA_BUILD_TESTS)
        return()
    endif()
    cmake_parse_arguments(PARSE_ARGV 1 arg NO_GPU TOO_SLOW "SOURCES;LIBRARIES")
    set(target ${name}_tests)
    add_executable(${target} ${arg_SOURCES})
    target_include_directories(${target} PRIVATE src)
    target_link_libraries(${target} PRIVATE ${arg_LIBRARIES} tessera_test_support GTest::gmock_main)
    tessera_set_standards(${target})
    # Test bodies are not hot, and optimising their macros triples the time to build them.
    target_compile_options(${target} PRIVATE -O0)
    gtest_discover_tests(${target} TEST_PREFIX ${name}. DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
        PROPERTIES TIMEOUT 600 ENVIRONMENT VK_ADD_LAYER_PATH=${TESSERA_LAYER_FOLDER})
    if(arg_NO_GPU)
        add_custom_target(run_${target} ${target} --gtest_brief=1 --gtest_filter=-${arg_TOO_SLOW}
            COMMENT "Running ${target}" VERBATIM)
        add_dependencies(cpu_tests run_${target})
    endif()
endfunction()

# Registers a command with CTest. It runs under the validation layers, and any warning or error fails it.
function(tessera_add_validated_run name)
    add_test(NAME ${name} COMMAND ${ARGN})
    set_tests_properties(${name} PROPERTIES
        TIMEOUT 600
        ENVIRONMENT "VK_ADD_LAYER_PATH=${TESSERA_LAYER_FOLDER};TESSERA_VALIDATION=1"
        FAIL_REGULAR_EXPRESSION "tessera: (error|warning)")
endfunction()
