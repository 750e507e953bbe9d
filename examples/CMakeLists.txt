# Builds example_<name>, and has CTest run it with these arguments and then the path of its output.
function(tessera_add_example name output)
    set(source ${name}.cpp)
    if(IS_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/${name})
        set(source ${name}/${source})
    endif()
    add_executable(example_${name} ${source})
    target_link_libraries(example_${name} PRIVATE tessera::tessera)
    tessera_set_standards(example_${name})
    # Their time is spent in the library, so optimising them would only slow the build.
    target_compile_options(example_${name} PRIVATE -O0)
    tessera_add_validated_run(example.${name} example_${name} ${ARGN} ${name}.${output})
endfunction()

set(model ${CMAKE_CURRENT_SOURCE_DIR}/gem.gltf)

tessera_add_example(render_model png ${model})
tessera_add_example(shapes_and_lights png)
tessera_add_example(custom_material png)
tessera_add_example(outline png)
tessera_add_example(packet png)
tessera_add_example(render_to_texture png)
tessera_add_example(dynamic_geometry png)
tessera_add_example(background_loading png ${model})
tessera_add_example(render_graph png)
tessera_add_example(animation png)
tessera_add_example(training_data png)
tessera_add_example(voxels png)
tessera_add_example(queue png)
tessera_add_example(canvas png)
tessera_add_example(tile_map png ${CMAKE_CURRENT_SOURCE_DIR}/island.tmx)

# A job's paths are relative to its file, so this runs on a copy.
foreach(file jobs.jsonl gem.gltf island.tmx)
    configure_file(${file} jobs/${file} COPYONLY)
endforeach()
tessera_add_validated_run(example.jobs tessera_cli batch jobs/jobs.jsonl)
tessera_add_validated_run(example.thumbnails tessera_cli batch ${CMAKE_CURRENT_SOURCE_DIR} -o thumbnails)

tessera_add_example(window png --headless --frames 3 --screenshot)
tessera_add_example(fly_through png
    --headless --frames 4 --input ${CMAKE_CURRENT_SOURCE_DIR}/fly_through.txt --screenshot)
target_link_libraries(example_window PRIVATE tessera::app)
target_link_libraries(example_fly_through PRIVATE tessera::app)
tessera_add_example(sprite png --headless --frames 20 --screenshot)
target_link_libraries(example_sprite PRIVATE tessera::app)
tessera_add_example(game png ${CMAKE_CURRENT_SOURCE_DIR}/game/robot.gltf
    --headless --frames 3 --input ${CMAKE_CURRENT_SOURCE_DIR}/game/walk.txt --screenshot)
target_link_libraries(example_game PRIVATE tessera::app)
