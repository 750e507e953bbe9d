#pragma once

#include "resources/packing.hpp"
#include "tessera/render/resources.hpp"

#include <future>
#include <map>

namespace tessera::render {

inline constexpr std::uint64_t draws_worth_lods = 100;

/// Turns a model file's data into resources, in two stages.
class ModelBuilder {
public:
    /// Does the heavy work, on all cores and with no device. `on_progress` is as in ModelOptions.
    ModelBuilder(ModelData data, const LoadOptions& options,
                 const std::function<void(float)>& on_progress = {});

    /// Creates resources until about `byte_budget` has been uploaded. Null until the model is whole.
    [[nodiscard]] std::unique_ptr<Model> build(Resources& resources, std::uint64_t byte_budget = UINT64_MAX);

private:
    struct Primitive {
        std::uint32_t mesh = 0;
        std::optional<std::uint32_t> material;
        PackedGeometry packed;
    };

    using TextureKey = std::pair<std::uint32_t, ColorSpace>;

    /// Does the next piece of work, and returns the bytes that it uploaded.
    std::uint64_t step(Resources& resources);

    ModelData data_;
    std::vector<TextureKey> textures_to_create_;
    std::map<TextureKey, Ref<Texture>> textures_;
    std::vector<Primitive> primitives_;
    std::size_t next_primitive_ = 0;
    std::future<void> discarding_;
    std::unique_ptr<Model> model_ = std::make_unique<Model>();
};

} // namespace tessera::render
