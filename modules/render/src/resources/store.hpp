#pragma once

#include "resources/geometry_pool.hpp"
#include "resources/program.hpp"

namespace tessera::render {

/// The material instances that one specialisation of one shader draws.
struct Bin {
    std::shared_ptr<Program> program;
    std::uint32_t features = 0;
    AlphaMode alpha_mode = AlphaMode::opaque;

    bool operator==(const Bin&) const = default;
};

/// Numbers the bins that are in use.
class Bins {
public:
    /// The bin's number, which stays its own for as long as the pointer or a copy of it lives.
    [[nodiscard]] std::shared_ptr<const std::uint32_t> acquire(const Bin& bin);
    [[nodiscard]] std::vector<std::pair<std::uint32_t, Bin>> live();

private:
    struct Entry {
        Bin bin;
        std::weak_ptr<const std::uint32_t> number;
    };

    std::vector<Entry> entries_;
};

/// Resources write their changes here, and flush() hands them to the GPU ahead of the next frame. Uploads
/// have a graph of their own, so a frame that fails or is redone loses none of them.
struct Store {
    Store(const gpu::Device& owner, float max_anisotropy);

    [[nodiscard]] const gpu::Pipeline& kernel(std::string_view name, std::uint32_t options = 0) const {
        return built_in->pipeline(name, options);
    }
    /// Counts bytes or work added to `uploads`, and submits early so that staging memory stays bounded.
    void add_upload(std::uint64_t bytes);
    graph::Submission flush(bool timed = false);
    /// Throws if a resource, whose store is `other`, comes from another renderer.
    void check_owns(const Store& other, std::string_view kind) const;

    gpu::Device device;
    float anisotropy;
    graph::Graph uploads;
    std::shared_ptr<Program> built_in;
    GeometryPool geometries;
    GpuTable<shader::Material> materials{"materials"};
    Bins bins;
    std::vector<Posed*> posed; ///< each adds and removes itself
    gpu::Image brdf_table;
    gpu::Buffer brdf_entries;  ///< on a CPU, a copy of that
    std::uint64_t version = 0; ///< rises with every change that a picture could show
    std::uint64_t pending_bytes = 0;
    gpu::Ticket last_batch = 0;
    bool uploads_lost = false; ///< set while they are submitted, and for good if that fails
};

} // namespace tessera::render
