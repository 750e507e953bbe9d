find_package(draco CONFIG REQUIRED)
find_package(Freetype REQUIRED)
find_package(harfbuzz CONFIG REQUIRED)
find_package(libdeflate CONFIG REQUIRED)
find_package(libjpeg-turbo CONFIG REQUIRED)
find_package(meshoptimizer CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(OpenEXR CONFIG REQUIRED)
find_package(pugixml CONFIG REQUIRED)
find_package(simdjson CONFIG REQUIRED)
find_package(WebP CONFIG REQUIRED)
find_package(zstd CONFIG REQUIRED)
find_library(TESSERA_ISAL isal REQUIRED)
find_path(TESSERA_ISAL_INCLUDE_DIR isa-l/igzip_lib.h REQUIRED)
find_file(TESSERA_DEFAULT_FONT DejaVuSans.ttf PATH_SUFFIXES fonts REQUIRED)

tessera_add_module(assets
    SOURCES
        src/clusters/clusters.cpp src/clusters/distance.cpp src/clusters/patch.cpp
        src/clusters/probes.cpp src/clusters/relax.cpp src/clusters/runs.cpp src/clusters/simplify.cpp
        src/gltf/accessor.cpp src/gltf/animations.cpp src/gltf/cameras.cpp src/gltf/document.cpp
        src/gltf/draco.cpp src/gltf/geometry.cpp src/gltf/gltf.cpp src/gltf/images.cpp src/gltf/lights.cpp
        src/gltf/limits.cpp src/gltf/maps.cpp src/gltf/materials.cpp src/gltf/meshes.cpp src/gltf/meshopt.cpp
        src/gltf/node_contents.cpp src/gltf/nodes.cpp src/gltf/skins.cpp src/gltf/writer.cpp
        src/image/data_image.cpp
        src/image/exr.cpp src/image/hdr.cpp src/image/image.cpp src/image/jpeg.cpp
        src/image/png_decode.cpp src/image/png_encode.cpp src/image/png_rows.cpp src/image/webp.cpp
        src/mesh/mesh.cpp src/mesh/normals.cpp src/mesh/polygon.cpp src/mesh/shapes.cpp src/mesh/tangents.cpp
        src/model/animation.cpp src/model/bounds.cpp src/model/loading.cpp src/model/model.cpp
        src/model/references.cpp
        src/obj/geometry.cpp src/obj/lines.cpp src/obj/maps.cpp src/obj/materials.cpp src/obj/mtl.cpp
        src/obj/obj.cpp src/obj/parser.cpp src/obj/triangulate.cpp
        src/tiled/cells.cpp src/tiled/document.cpp src/tiled/images.cpp src/tiled/layout.cpp
        src/tiled/objects.cpp src/tiled/reader.cpp
        src/voxels/block_mesher.cpp src/voxels/vox_graph.cpp src/voxels/vox_model.cpp
        src/voxels/vox_reader.cpp
        src/finder.cpp src/font.cpp src/json.cpp src/sheet.cpp src/text.cpp
    PUBLIC tessera::core tessera::voxel
    PRIVATE
        draco::draco_static # so that only the decoder is linked, and programs start sooner
        libdeflate::libdeflate_shared libjpeg-turbo::turbojpeg meshoptimizer::meshoptimizer OpenEXR::OpenEXR
        simdjson::simdjson WebP::webpdecoder $<BUILD_LOCAL_INTERFACE:nlohmann_json::nlohmann_json>
        Freetype::Freetype harfbuzz::harfbuzz pugixml::pugixml zstd::libzstd_shared ${TESSERA_ISAL})
target_include_directories(tessera_assets SYSTEM PRIVATE ${TESSERA_ISAL_INCLUDE_DIR})
set_source_files_properties(src/font.cpp PROPERTIES
    COMPILE_DEFINITIONS TESSERA_DEFAULT_FONT="${TESSERA_DEFAULT_FONT}")
# Programs that draw no text then start without loading its libraries.
target_link_options(tessera_assets INTERFACE LINKER:--as-needed)

if(TESSERA_BUILD_TESTS)
    find_package(PNG REQUIRED) # writes the files that the decoder is tested on
endif()
tessera_add_tests(assets NO_GPU TOO_SLOW *AHugeFanKeepsItsArea
    SOURCES
        tests/animation_test.cpp tests/clusters_test.cpp tests/gltf_deformation_test.cpp
        tests/gltf_extensions_test.cpp tests/gltf_test.cpp tests/gltf_writer_test.cpp tests/image_test.cpp
        tests/limits_test.cpp tests/mesh_test.cpp
        tests/obj_test.cpp tests/references_test.cpp tests/samples_test.cpp tests/sheet_test.cpp
        tests/tiled_test.cpp tests/typesetting_test.cpp tests/untidy_test.cpp tests/vox_test.cpp
    LIBRARIES
        tessera::assets libjpeg-turbo::turbojpeg meshoptimizer::meshoptimizer OpenEXR::OpenEXR PNG::PNG WebP::webp
        tessera_test_excess)
