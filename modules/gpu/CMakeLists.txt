find_package(Vulkan 1.3.280 REQUIRED)
find_path(TESSERA_VMA_INCLUDE_DIR vma/vk_mem_alloc.h REQUIRED)

tessera_add_module(gpu
    SOURCES
        src/adapter.cpp src/bindless.cpp src/buffer.cpp src/command_buffer.cpp src/commands.cpp src/device.cpp
        src/diagnosis.cpp src/download.cpp src/host_memory.cpp src/image.cpp src/instance.cpp src/pipeline.cpp
        src/pipeline_cache.cpp src/sampler.cpp src/swapchain.cpp src/timestamps.cpp src/vma.cpp src/vulkan.cpp
    PUBLIC tessera::core Vulkan::Vulkan
    PRIVATE ${CMAKE_DL_LIBS})
target_include_directories(tessera_gpu SYSTEM PRIVATE ${TESSERA_VMA_INCLUDE_DIR})
# It must be the first to include the header.
set_source_files_properties(src/vma.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

tessera_add_tests(gpu
    SOURCES tests/gpu_test.cpp
    LIBRARIES tessera_test_gpu)
