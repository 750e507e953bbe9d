# Installs the command, the libraries, their headers, and a package for find_package(tessera).
include(CMakePackageConfigHelpers)

get_property(modules GLOBAL PROPERTY TESSERA_MODULES)
foreach(module IN LISTS modules)
    get_target_property(folder ${module} SOURCE_DIR)
    install(DIRECTORY ${folder}/include/ DESTINATION include)
endforeach()
install(DIRECTORY include/ DESTINATION include)
install(TARGETS tessera ${modules} EXPORT tessera ARCHIVE DESTINATION lib INCLUDES DESTINATION include)

set(programs tessera_cli tessera_sandbox tessera_view)
set_target_properties(${programs} PROPERTIES INSTALL_RPATH $ORIGIN/../lib)
install(TARGETS ${programs} RUNTIME DESTINATION bin)

get_property(dependencies GLOBAL PROPERTY TESSERA_DEPENDENCIES)
list(REMOVE_DUPLICATES dependencies)
list(TRANSFORM dependencies REPLACE "^.*/lib([^/]*)\\.(so|a)[.0-9]*$" "\\1" OUTPUT_VARIABLE dependency_names)
list(REMOVE_DUPLICATES dependency_names)
list(JOIN dependency_names " " dependency_names)
string(REGEX MATCH "^[0-9]+" compiler_major ${CMAKE_CXX_COMPILER_VERSION})
configure_file(cmake/tesseraConfig.cmake.in tesseraConfig.cmake @ONLY)
# For ./run package.
list(JOIN dependencies "\n" dependencies)
file(WRITE ${PROJECT_BINARY_DIR}/dependencies.txt "${dependencies}\n")
add_custom_target(tessera_installed DEPENDS ${programs} ${modules})

write_basic_package_version_file(tesseraConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT tessera NAMESPACE tessera:: FILE tesseraTargets.cmake DESTINATION lib/cmake/tessera)
install(FILES ${PROJECT_BINARY_DIR}/tesseraConfig.cmake ${PROJECT_BINARY_DIR}/tesseraConfigVersion.cmake
    DESTINATION lib/cmake/tessera)
