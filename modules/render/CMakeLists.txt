find_package(Threads REQUIRED)
find_library(TESSERA_SHADERC NAMES shaderc_shared shaderc REQUIRED)

tessera_add_module(render
    SOURCES
        src/frame_driver.cpp src/instances.cpp src/refinement.cpp src/renderer.cpp src/target.cpp
        src/capture.cpp src/view_passes.cpp
        src/passes/counters.cpp src/passes/culling.cpp src/passes/filters.cpp src/passes/lights.cpp
        src/passes/pick.cpp src/passes/post.cpp src/passes/raster.cpp src/passes/shading.cpp
        src/passes/debug.cpp src/passes/temporal.cpp src/passes/visibility.cpp
        src/queue/batch.cpp src/queue/binning.cpp src/queue/compositor.cpp src/queue/draw_shader.cpp
        src/queue/hardware.cpp src/queue/layers.cpp src/queue/queue.cpp src/queue/surface.cpp
        src/queue/uploads.cpp src/queue/walk.cpp
        src/resources/defaults.cpp src/resources/environment.cpp src/resources/geometry.cpp
        src/resources/geometry_pool.cpp src/resources/glsl_compiler.cpp src/resources/halving.cpp src/resources/loading.cpp
        src/resources/material.cpp src/resources/model_builder.cpp src/resources/packing.cpp
        src/resources/program.cpp src/resources/resources.cpp src/resources/store.cpp src/resources/texture.cpp
        src/resources/posing.cpp src/resources/replacing.cpp src/resources/rig.cpp src/resources/thin_clusters.cpp
        src/resources/free_ranges.cpp src/resources/quads.cpp
        src/views/camera.cpp src/views/light_grid.cpp src/views/shadow_views.cpp src/views/view.cpp
    PUBLIC tessera::assets tessera::graph
    PRIVATE Threads::Threads ${TESSERA_SHADERC})
target_include_directories(tessera_render PRIVATE shaders)

tessera_compile_shaders(tessera_render ${CMAKE_CURRENT_SOURCE_DIR}/shaders SHADERS
    prepare/brdf_table.comp prepare/cube.comp prepare/mip.comp prepare/pose.comp
    post/bloom.comp post/fxaa.comp post/temporal.comp post/tone_map.comp
    queue/convert.comp queue/items.frag queue/items.vert queue/picture.frag queue/picture.vert
    queue/stencil.comp queue/tiles.comp
    shading/attributes.comp shading/classify.comp shading/composite.comp shading/occlusion.comp
    shading/debug.comp shading/shade.comp
    visibility/build_pyramid.comp visibility/cull.comp visibility/number_slots.comp
    visibility/raster_bands.comp visibility/raster_clip.comp visibility/raster_clusters.comp
    visibility/raster_hardware.frag visibility/raster_hardware.vert visibility/select.comp)
tessera_embed_glsl(tessera_render ${CMAKE_CURRENT_SOURCE_DIR}/shaders)

tessera_add_tests(render
    SOURCES
        tests/culling_test.cpp tests/extensions_test.cpp tests/frame_test.cpp tests/lighting_test.cpp tests/material_test.cpp
        tests/output_test.cpp tests/raster_test.cpp tests/resources_test.cpp tests/shadow_test.cpp
        tests/preview_test.cpp
    LIBRARIES tessera_test_render)

tessera_add_tests(capture SOURCES tests/capture_test.cpp LIBRARIES tessera_test_render)

tessera_add_tests(queue
    SOURCES tests/queue_label_test.cpp tests/queue_order_test.cpp tests/queue_test.cpp
    LIBRARIES tessera_test_render)
set_source_files_properties(tests/queue_label_test.cpp PROPERTIES INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR}/modules/gpu/src)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    set_source_files_properties(src/queue/queue.cpp PROPERTIES COMPILE_OPTIONS -mprfchw) # prefetch for writing
endif()
