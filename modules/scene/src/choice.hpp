#pragma once

#include "tessera/scene/model_instance.hpp"

namespace tessera::scene {

/// The position that `choice` stands for among `names`. `kind` is how the error speaks of one of them.
[[nodiscard]] std::uint32_t resolve(const Choice& choice, const std::vector<std::string>& names,
                                    std::string_view kind, const Model& model);

template <typename Named>
[[nodiscard]] std::uint32_t resolve(const Choice& choice, const std::vector<Named>& items,
                                    std::string_view kind, const Model& model) {
    std::vector<std::string> names;
    names.reserve(items.size());
    for (const Named& item : items) {
        names.push_back(item.name);
    }
    return resolve(choice, names, kind, model);
}

} // namespace tessera::scene
