#pragma once

#include "tessera/assets/image.hpp"
#include "tessera/gpu/download.hpp"

namespace tessera {

struct CaptureDesc {
    uvec2 size{256};
    std::optional<PixelFormat> color = PixelFormat::rgba8; ///< as a Target has it; none skips all shading
    bool depth = false;
    bool ids = false;
    bool normals = false;

    bool operator==(const CaptureDesc&) const = default;
};

/// What one view saw, as rows from the top with no padding. The spans point into the memory that the GPU
/// wrote, and last while this or a copy lives. They are empty for what was not asked for, and otherwise wait
/// for the read-back. Any thread may read a capture, and may drop one while its renderer lives.
///
/// Depth, ids and normals belong to the nearest surface at each pixel's centre, in its finest detail, and are
/// 0 where there is none. A blended surface counts where its alpha is at least a half.
class Capture {
public:
    /// View `index` of the `count` that `download` holds.
    Capture(gpu::Download download, const CaptureDesc& desc, std::uint32_t index, std::uint32_t count)
        : download_(std::move(download)), desc_(desc), index_(index), count_(count) {}

    [[nodiscard]] uvec2 size() const { return desc_.size; }
    [[nodiscard]] std::span<const std::byte> color() const;
    /// A copy of the colour.
    [[nodiscard]] Image image() const;
    /// Metres along the view's axis.
    [[nodiscard]] std::span<const float> depth() const;
    [[nodiscard]] std::span<const std::uint32_t> ids() const;
    /// In world space, without normal maps.
    [[nodiscard]] std::span<const vec3> normals() const;

private:
    template <typename T>
    [[nodiscard]] std::span<const T> plane(std::size_t which) const;

    gpu::Download download_;
    CaptureDesc desc_;
    std::uint32_t index_;
    std::uint32_t count_;
};

} // namespace tessera
