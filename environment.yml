# Everything that building, testing and running Tessera needs. ./run creates it in .env/build.
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Tools
  - gxx=15.3.0
  - binutils=2.46.1
  - cmake=4.4.4
  - ninja=1.13.2
  - ccache=4.14
  - mold=2.40.4
  - patchelf=0.19.2
  # Vulkan
  - libvulkan-headers=1.4.341.0
  - libvulkan-loader=1.4.341.0
  - vulkan-validation-layers=1.4.341.0
  - vulkan-memory-allocator=3.3.0
  - mesa-lavapipe=26.2.3
  - shaderc=2026.3
  - libegl=1.7.0 # NVIDIA's Vulkan driver needs it, and CUDA containers lack it
  # Libraries
  - cli11=2.7.2
  - draco=1.5.7
  - entt=3.16.0
  - fmt=12.1.0
  - font-ttf-dejavu-sans-mono=2.37 # holds DejaVu Sans, the default font
  - font-ttf-ubuntu=0.83
  - freetype=2.14.3
  - glfw=3.5.1
  - glm=1.0.3
  - harfbuzz=14.6.0
  - imgui=1.92.8
  - isa-l=2.32.1
  - libdeflate=1.25
  - libhwy=1.4.0
  - libjpeg-turbo=3.2.0
  - libsqlite=3.54.1
  - libwebp-base=1.6.0
  - meshoptimizer=1.0.1
  - nlohmann_json=3.12.0
  - openexr=3.4.15
  - pugixml=1.15
  - simdjson=4.6.11
  - tbb-devel=2023.1.0
  - zlib=1.3.2
  - zstd=1.5.7
  # Tests
  - gtest=1.18.0
  - libpng=1.6.59
