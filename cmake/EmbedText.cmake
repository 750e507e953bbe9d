# Writes the files under FOLDER to OUTPUT as C++ string literals.
file(GLOB_RECURSE files RELATIVE ${FOLDER} ${FOLDER}/*)
set(code "constexpr std::pair<std::string_view, std::string_view> glsl_files[] = {\n")
foreach(name IN LISTS files)
    file(READ ${FOLDER}/${name} text)
    string(APPEND code "{\"${name}\", R\"glsl(${text})glsl\"},\n")
endforeach()
file(WRITE ${OUTPUT} "${code}};\n")
