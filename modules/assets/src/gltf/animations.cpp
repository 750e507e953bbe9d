#include "gltf/accessor.hpp"
#include "gltf/parts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace tessera::gltf {
namespace {

using Property = Animation::Property;

/// None for a path that an extension defines.
std::optional<Property> read_property(const Json& path) {
    constexpr std::array<std::string_view, 4> names{"translation", "rotation", "scale", "weights"};
    const auto* found = std::ranges::find(names, path.string());
    return found == names.end() ? std::nullopt : std::optional(static_cast<Property>(found - names.begin()));
}

Interpolation read_interpolation(const Json& name) {
    constexpr std::array<std::string_view, 3> names{"STEP", "LINEAR", "CUBICSPLINE"};
    return static_cast<Interpolation>(name.choice(names, "LINEAR"));
}

/// Spherical interpolation needs unit quaternions, which quantised ones are not quite.
void normalize_rotations(std::span<float> values) {
    for (std::size_t start = 0; start < values.size(); start += 4) {
        const quat unit =
            unit_quaternion({values[start], values[start + 1], values[start + 2], values[start + 3]});
        std::ranges::copy(std::array{unit.x, unit.y, unit.z, unit.w}, &values[start]);
    }
}

class ClipReader {
public:
    ClipReader(const Document& document, std::span<const std::uint32_t> node_places, const ModelData& model)
        : document_(&document), node_places_(node_places), model_(&model) {}

    Animation read(const Json& json) && {
        clip_.name = json["name"].string("");
        for (const Json& channel : json["channels"].items()) {
            read_channel(channel["target"], channel["sampler"].item_of(json["samplers"]));
        }
        std::ranges::stable_sort(clip_.channels, {}, &Animation::Channel::timeline);
        return std::move(clip_);
    }

private:
    void read_channel(const Json& target, const Json& sampler) {
        const std::optional<Property> property = read_property(target["path"]);
        if (!target["node"] || !property) {
            return;
        }
        const std::uint32_t place = node_places_[target["node"].index_in((*document_)["nodes"])];
        const ModelData::Node& node = model_->nodes[place];
        const bool morphs = property == Property::weights;
        if (morphs && node.morph_weights.empty()) {
            return;
        }
        Animation::Channel channel{.node = place,
                                   .property = *property,
                                   .interpolation = read_interpolation(sampler["interpolation"]),
                                   .timeline = read_timeline(sampler["input"]),
                                   .first_weight = node.first_weight};
        const bool cubic = channel.interpolation == Interpolation::cubic;
        const std::size_t keys = clip_.timelines[channel.timeline].size();
        const std::size_t needed = keys * (cubic ? 3 : 1) * (morphs ? node.morph_weights.size() : 1);
        const std::size_t vector_size = property == Property::rotation ? 4 : 3;
        const std::size_t components = morphs ? 1 : vector_size;
        channel.values = Accessor(*document_, sampler["output"]).floats(components);
        if (channel.values.size() != needed * components) {
            sampler["output"].fail(fmt::format("has {} elements, but its {} keys need {}",
                                               channel.values.size() / components, keys, needed));
        }
        if (property == Property::rotation && !cubic) {
            normalize_rotations(channel.values);
        }
        clip_.channels.push_back(std::move(channel));
    }

    /// Exporters repeat the same times for each channel. They are kept once, so that one search serves all.
    std::uint32_t read_timeline(const Json& input) {
        const auto [known, new_accessor] = by_accessor_.try_emplace(input.whole());
        if (new_accessor) {
            const std::vector<float> times = Accessor(*document_, input).floats(1);
            if (times.empty() || !std::ranges::is_sorted(times)) {
                input.fail("must hold at least one time, and times must not go backwards");
            }
            const auto [same, new_times] = by_times_.try_emplace(times, clip_.timelines.size());
            if (new_times) {
                clip_.timelines.push_back(times);
                clip_.duration = std::max(clip_.duration, times.back());
            }
            known->second = same->second;
        }
        return known->second;
    }

    const Document* document_;
    std::span<const std::uint32_t> node_places_;
    const ModelData* model_;
    Animation clip_;
    std::map<std::uint64_t, std::uint32_t> by_accessor_;
    std::map<std::vector<float>, std::uint32_t> by_times_;
};

} // namespace

void read_animations(const Document& document, std::span<const std::uint32_t> node_places, ModelData& model) {
    for (const Json& json : document["animations"].items()) {
        model.animations.push_back(ClipReader(document, node_places, model).read(json));
    }
}

} // namespace tessera::gltf
