#include "choice.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace tessera::scene {

std::uint32_t resolve(const Choice& choice, const std::vector<std::string>& names, std::string_view kind,
                      const Model& model) {
    const auto* name = std::get_if<std::string>(&choice);
    if (const auto found = name != nullptr ? std::ranges::find(names, *name) : names.end();
        found != names.end()) {
        return static_cast<std::uint32_t>(found - names.begin());
    }
    const std::string text = name != nullptr ? *name : std::to_string(std::get<std::uint32_t>(choice));
    constexpr std::size_t most_listed = 20;
    std::string list;
    for (std::uint32_t index = 0; index < names.size(); ++index) {
        if (text == std::to_string(index)) {
            return index;
        }
        if (index < most_listed) {
            list += fmt::format("{}{} {:?}", index == 0 ? "" : ", ", index, names[index]);
        }
    }
    throw Error(fmt::format("{}: there is no {} {:?}; it has {}{}",
                            model.name().empty() ? "the model" : model.name(), kind, text,
                            names.empty() ? "none" : list, names.size() > most_listed ? " and more" : ""));
}

} // namespace tessera::scene
