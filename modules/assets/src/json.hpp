#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tessera {

struct JsonNode;

/// A value in a JsonDocument, or a member that is missing. It knows where it is, so every wrong type or
/// range becomes an Error such as "a.gltf: accessors[3].count: must be a whole number".
///
/// A missing member acts as an empty object or array, and gives the fallback where one is passed.
class Json {
public:
    explicit operator bool() const { return node_ != nullptr; }

    /// `key` must outlive the result.
    [[nodiscard]] Json operator[](std::string_view key) const;
    [[nodiscard]] Json at(std::size_t index) const;
    [[nodiscard]] std::size_t size() const;
    [[nodiscard]] std::vector<Json> items() const;
    /// An object's values, but for nulls, and the name of one of them.
    [[nodiscard]] std::vector<Json> members() const;
    [[nodiscard]] std::string_view key() const { return key_; }

    [[nodiscard]] bool is_object() const;
    [[nodiscard]] bool is_string() const;
    [[nodiscard]] bool is_boolean() const;
    /// A string, a number or a boolean as text.
    [[nodiscard]] std::optional<std::string> scalar() const;

    [[nodiscard]] bool boolean(bool fallback) const;
    [[nodiscard]] std::string_view string(std::optional<std::string_view> fallback = {}) const;
    /// The position of this string among `names`.
    [[nodiscard]] std::size_t choice(std::span<const std::string_view> names,
                                     std::optional<std::string_view> fallback = {}) const;
    /// Always within a float's range.
    [[nodiscard]] double number(std::optional<double> fallback = {}) const;
    [[nodiscard]] float real(float fallback) const { return static_cast<float>(number(fallback)); }
    /// From 0 to 2^53.
    [[nodiscard]] std::uint64_t whole(std::optional<std::uint64_t> fallback = {}) const;
    /// This value as an index into `array`.
    [[nodiscard]] std::uint32_t index_in(const Json& array) const;
    /// The item of `array` that this value indexes.
    [[nodiscard]] Json item_of(const Json& array) const { return array.at(index_in(array)); }

    template <typename Vector>
    [[nodiscard]] Vector vector(Vector fallback) const {
        if (*this) {
            expect_size(Vector::length());
            for (int axis = 0; axis < Vector::length(); ++axis) {
                fallback[axis] = static_cast<Vector::value_type>(at(axis).number());
            }
        }
        return fallback;
    }
    void expect_size(std::size_t count) const;

    /// The file's name and the way to this value.
    [[nodiscard]] std::string location() const;
    [[noreturn]] void fail(std::string_view cause) const;

private:
    friend class JsonDocument;
    Json(const JsonNode* node, const JsonNode* parent, std::string_view key)
        : node_(node), parent_(parent), key_(key) {}

    template <typename T>
    [[nodiscard]] const T& as(std::string_view kind) const;

    const JsonNode* node_;
    const JsonNode* parent_; ///< with the key, locates a missing member
    std::string_view key_;
};

/// Parsed JSON that many threads may read. Its values live as long as it does.
class JsonDocument {
public:
    /// `name` is for errors.
    JsonDocument(std::string_view text, std::string name);
    ~JsonDocument();
    JsonDocument(const JsonDocument&) = delete;
    JsonDocument& operator=(const JsonDocument&) = delete;

    [[nodiscard]] Json root() const;

private:
    struct Storage;
    std::unique_ptr<Storage> storage_;
};

} // namespace tessera
