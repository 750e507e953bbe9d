#pragma once

#include <random>
#include <string>

namespace tessera::fuzz {

/// Damages files, often in ways that keep their syntax whole, so that the checks behind the syntax are
/// reached.
class Mutator {
public:
    explicit Mutator(std::uint64_t seed) : random_(seed) {}

    /// Makes a few changes. Some take their text from `donor`.
    void mutate(std::string& file, std::string_view donor);

    /// From 0 to `count` - 1, and 0 if that is 0.
    [[nodiscard]] std::size_t below(std::size_t count) { return count == 0 ? 0 : random_() % count; }

private:
    /// Random parts of a text, which are empty where it has none of the kind.
    [[nodiscard]] std::string_view any_stretch(std::string_view text);
    [[nodiscard]] std::string_view any_number(std::string_view text);
    [[nodiscard]] std::string_view any_between(std::string_view text, std::string_view marks);
    void change_once(std::string& file, std::string_view donor);

    std::mt19937_64 random_;
};

} // namespace tessera::fuzz
