find_program(TESSERA_GLSLC glslc REQUIRED)

if(NOT TARGET tessera_generated)
    add_custom_target(tessera_generated)
endif()

# Compiles shaders under `folder` at build time, for `target` to include as "spirv.inc": an array
# `spirv` of pairs of path and code.
function(tessera_compile_shaders target folder)
    cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "SHADERS;INCLUDE")
    set(generated ${CMAKE_CURRENT_BINARY_DIR}/${target}_generated)
    list(TRANSFORM arg_INCLUDE PREPEND -I)
    set(arrays "")
    set(entries "")
    set(outputs "")
    foreach(shader IN LISTS arg_SHADERS)
        string(MAKE_C_IDENTIFIER ${shader} identifier)
        set(output ${generated}/${identifier}.inc)
        add_custom_command(OUTPUT ${output}
            COMMAND ${TESSERA_GLSLC} -O -Werror --target-env=vulkan1.3 -mfmt=num -I${folder} ${arg_INCLUDE}
                    -MD -MF ${output}.d -o ${output} ${folder}/${shader}
            DEPENDS ${folder}/${shader}
            DEPFILE ${output}.d
            COMMENT "Compiling shader ${shader}"
            VERBATIM)
        list(APPEND outputs ${output})
        string(APPEND arrays "constexpr std::uint32_t ${identifier}[] = {\n#include \"${identifier}.inc\"\n};\n")
        string(APPEND entries "    {\"${shader}\", ${identifier}},\n")
    endforeach()
    file(CONFIGURE OUTPUT ${generated}/spirv.inc CONTENT
        "${arrays}constexpr std::pair<std::string_view, std::span<const std::uint32_t>> spirv[] = {\n${entries}};\n")
    add_custom_target(${target}_shaders DEPENDS ${outputs})
    add_dependencies(${target} ${target}_shaders)
    add_dependencies(tessera_generated ${target}_shaders)
    target_include_directories(${target} SYSTEM PRIVATE ${generated})
endfunction()

# Embeds the text of every file under `folder`, for `target` to include as "glsl.inc": an array `glsl_files`
# of pairs of path and text. Call it after tessera_compile_shaders.
function(tessera_embed_glsl target folder)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/${target}_generated/glsl.inc)
    file(GLOB_RECURSE files CONFIGURE_DEPENDS ${folder}/*)
    add_custom_command(OUTPUT ${output}
        COMMAND ${CMAKE_COMMAND} -DFOLDER=${folder} -DOUTPUT=${output}
                -P ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/EmbedText.cmake
        DEPENDS ${files}
        COMMENT "Embedding shader sources"
        VERBATIM)
    add_custom_target(${target}_glsl DEPENDS ${output})
    add_dependencies(${target}_shaders ${target}_glsl)
endfunction()
