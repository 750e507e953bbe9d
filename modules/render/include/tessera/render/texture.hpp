#pragma once

#include "tessera/assets/image.hpp"
#include "tessera/gpu/resources.hpp"
#include "tessera/render/registry.hpp"

namespace tessera {

/// How an rgba8 image's bytes are meant. Floats are always linear.
enum class ColorSpace : std::uint8_t {
    srgb,  ///< colours
    linear ///< data, such as normals or roughness
};

/// An image on the GPU, with mips.
class Texture : public Resource<Texture> {
public:
    Texture(std::shared_ptr<render::Store> store, const Image& image, ColorSpace color_space);

    [[nodiscard]] uvec2 size() const { return image_.desc().size; }
    /// Replaces the pixels with others of the same size and format. Frames already submitted keep the old.
    void update(const Image& image);

    /// Rises whenever the pixels change. Call touch() after changing them on the GPU.
    [[nodiscard]] std::uint64_t version() const { return version_; }
    void touch() { ++version_; }

    [[nodiscard]] const gpu::Image& gpu_image() const { return image_; }
    [[nodiscard]] std::uint64_t gpu_bytes() const;
    [[nodiscard]] const render::Store& store() const { return *store_; }

private:
    friend class Resources;

    std::shared_ptr<render::Store> store_;
    PixelFormat format_;
    gpu::Image image_;
    std::uint64_t version_ = 0;
};

} // namespace tessera
