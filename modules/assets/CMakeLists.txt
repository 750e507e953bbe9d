find_package(libdeflate CONFIG REQUIRED)
find_package(libjpeg-turbo CONFIG REQUIRED)
find_package(meshoptimizer CONFIG REQUIRED)
find_package(OpenEXR CONFIG REQUIRED)
find_package(PNG REQUIRED)
find_package(simdjson CONFIG REQUIRED)

tessera_add_module(assets
    SOURCES
        src/clusters/clusters.cpp src/clusters/distance.cpp src/clusters/patch.cpp src/clusters/simplify.cpp
        src/gltf/accessor.cpp src/gltf/document.cpp src/gltf/gltf.cpp src/gltf/images.cpp
        src/gltf/materials.cpp src/gltf/meshes.cpp src/gltf/nodes.cpp
        src/image/exr.cpp src/image/hdr.cpp src/image/image.cpp src/image/jpeg.cpp src/image/png.cpp
        src/mesh/mesh.cpp src/mesh/normals.cpp src/mesh/shapes.cpp src/mesh/tangents.cpp
        src/model/loading.cpp src/model/model.cpp src/model/references.cpp
        src/obj/geometry.cpp src/obj/lines.cpp src/obj/maps.cpp src/obj/materials.cpp src/obj/mtl.cpp
        src/obj/obj.cpp src/obj/parser.cpp src/obj/triangulate.cpp
        src/json.cpp
    PUBLIC tessera::core
    PRIVATE
        libdeflate::libdeflate_shared libjpeg-turbo::turbojpeg meshoptimizer::meshoptimizer OpenEXR::OpenEXR
        PNG::PNG simdjson::simdjson)

tessera_add_tests(assets
    SOURCES
        tests/clusters_test.cpp tests/gltf_test.cpp tests/image_test.cpp tests/mesh_test.cpp tests/obj_test.cpp
        tests/samples_test.cpp
    LIBRARIES tessera::assets libjpeg-turbo::turbojpeg OpenEXR::OpenEXR PNG::PNG)
