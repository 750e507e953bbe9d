# Installs the command, the libraries, their headers, and a package for find_package(tessera).
include(CMakePackageConfigHelpers)

get_property(modules GLOBAL PROPERTY TESSERA_MODULES)
foreach(module IN LISTS modules)
    get_target_property(folder ${module} SOURCE_DIR)
    install(DIRECTORY ${folder}/include/ DESTINATION include)
endforeach()
install(DIRECTORY include/ DESTINATION include)
install(TARGETS tessera ${modules} EXPORT tessera ARCHIVE DESTINATION lib INCLUDES DESTINATION include)

set_target_properties(tessera_cli tessera_view PROPERTIES INSTALL_RPATH $ORIGIN/../lib)
install(TARGETS tessera_cli tessera_view RUNTIME DESTINATION bin)

write_basic_package_version_file(tesseraConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT tessera NAMESPACE tessera:: FILE tesseraTargets.cmake DESTINATION lib/cmake/tessera)
install(FILES cmake/tesseraConfig.cmake ${PROJECT_BINARY_DIR}/tesseraConfigVersion.cmake
    DESTINATION lib/cmake/tessera)
