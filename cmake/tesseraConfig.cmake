# Defines tessera::tessera, which is everything but windows; tessera::app, which adds them; and a target for
# each other module, such as tessera::assets.
# The libraries are static, so a program also links what they use privately.
include(CMakeFindDependencyMacro)

foreach(package draco EnTT fmt glm harfbuzz hwy libdeflate libjpeg-turbo meshoptimizer OpenEXR pugixml simdjson TBB
        WebP zstd)
    find_dependency(${package} CONFIG)
endforeach()
find_package(imgui CONFIG QUIET) # it brings GLFW, and only tessera::app needs the two
find_dependency(Freetype)
find_dependency(SQLite3)
find_dependency(Threads)
find_dependency(Vulkan 1.3.280)

if(NOT TARGET tessera::shaderc)
    find_library(TESSERA_SHADERC NAMES shaderc_shared shaderc REQUIRED)
    add_library(tessera::shaderc UNKNOWN IMPORTED)
    set_target_properties(tessera::shaderc PROPERTIES IMPORTED_LOCATION ${TESSERA_SHADERC})
endif()

include(${CMAKE_CURRENT_LIST_DIR}/tesseraTargets.cmake)
