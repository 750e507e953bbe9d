#pragma once

#include "tessera/assets/voxels.hpp"
#include "text.hpp"

#include <algorithm>
#include <charconv>
#include <cstring>
#include <utility>

/// The pieces that .vox chunks are made of. Errors give the cause; the caller adds the file's name.
namespace tessera::vox {

class Dictionary {
public:
    void add(std::string_view key, std::string_view value) { entries_.emplace(key, value); }

    /// Empty if it is missing.
    [[nodiscard]] std::string_view text(std::string_view key) const {
        const auto found = entries_.find(key);
        return found == entries_.end() ? std::string_view() : found->second;
    }
    [[nodiscard]] bool hidden() const { return text("_hidden") == "1"; }

    /// Takes the first word off `words`.
    template <typename Number>
    [[nodiscard]] static Number take_number(std::string_view& words, Number fallback) {
        const std::string_view word = take_word(words);
        const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), fallback);
        if (!word.empty() &&
            (error != std::errc() || end != word.data() + word.size() || !std::isfinite(fallback))) {
            throw Error("'" + excerpt(word) + "' is not a valid number");
        }
        return fallback;
    }
    template <typename Number>
    [[nodiscard]] Number number(std::string_view key, Number fallback) const {
        std::string_view words = text(key);
        return take_number(words, fallback);
    }

private:
    std::map<std::string_view, std::string_view> entries_;
};

class Reader {
public:
    explicit Reader(std::span<const std::byte> bytes) : rest_(bytes) {}

    [[nodiscard]] bool done() const { return rest_.empty(); }

    std::span<const std::byte> bytes(std::uint64_t count) {
        if (count > rest_.size()) {
            throw Error("the file is cut short, or a size in it is too large");
        }
        return std::exchange(rest_, rest_.subspan(count)).first(count);
    }
    template <typename Value = std::uint32_t>
    Value read() {
        Value value;
        std::memcpy(&value, bytes(sizeof value).data(), sizeof value);
        return value;
    }
    Dictionary dictionary() {
        Dictionary result;
        for (std::uint32_t left = read(); left > 0; --left) {
            const std::string_view key = as_text(bytes(read()));
            result.add(key, as_text(bytes(read())));
        }
        return result;
    }

private:
    std::span<const std::byte> rest_;
};

/// The chunks nTRN, nGRP, nSHP and LAYR.
class SceneGraph {
public:
    /// Ignores other chunks.
    void read(std::string_view id, Reader chunk);
    [[nodiscard]] std::vector<VoxData::Placement> place(std::span<const VoxData::Model> models) const;

private:
    struct Node {
        std::string_view name;
        bool hidden = false;
        std::uint32_t layer = UINT32_MAX;
        dmat4 transform{1};
        std::vector<std::uint32_t> children;
        std::optional<std::uint32_t> model;
    };

    struct Walk;
    void visit(std::uint32_t id, const Node& above, int depth, Walk& walk) const;

    std::map<std::uint32_t, Node> nodes_;
    std::map<std::uint32_t, bool> hidden_layers_;
};

[[nodiscard]] VoxData read_vox(const std::filesystem::path& path, std::span<const std::byte> bytes);

} // namespace tessera::vox
