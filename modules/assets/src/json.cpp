#include "json.hpp"

#include "in_file.hpp"
#include "text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <simdjson.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <limits>
#include <variant>

namespace tessera {

/// simdjson's own arrays take linear time to index and its values do not know their parents, so they are
/// copied into this tree. Strings stay in simdjson's buffer.
struct JsonNode {
    struct Array {
        std::span<const JsonNode> items;
    };
    struct Object {
        std::span<const JsonNode> members;
        const std::vector<const JsonNode*>* by_key = nullptr; ///< for large ones
    };

    const JsonNode* parent = nullptr;
    std::string_view key; ///< the file's name for the root
    std::variant<std::monostate, bool, double, std::string_view, Array, Object> value;
};

namespace {

namespace dom = simdjson::dom;

constexpr std::size_t max_depth = 256;
constexpr std::size_t most_scanned_members = 32;

std::size_t count_values(dom::element element) {
    std::size_t count = 1;
    if (dom::array array; element.get(array) == simdjson::SUCCESS) {
        for (const dom::element item : array) {
            count += count_values(item);
        }
    } else if (dom::object object; element.get(object) == simdjson::SUCCESS) {
        for (const dom::key_value_pair member : object) {
            count += count_values(member.value);
        }
    }
    return count;
}

/// `nodes` must have room for everything, as nodes point at each other.
void copy_value(dom::element element, JsonNode& node, std::vector<JsonNode>& nodes) {
    const std::size_t first = nodes.size();
    if (dom::array array; element.get(array) == simdjson::SUCCESS) {
        for ([[maybe_unused]] const dom::element item : array) {
            nodes.push_back({&node});
        }
        node.value = JsonNode::Array{std::span(nodes).subspan(first)};
        for (std::size_t next = first; const dom::element item : array) {
            copy_value(item, nodes[next++], nodes);
        }
    } else if (dom::object object; element.get(object) == simdjson::SUCCESS) {
        for (const dom::key_value_pair member : object) {
            nodes.push_back({&node, member.key});
        }
        node.value = JsonNode::Object{std::span(nodes).subspan(first)};
        for (std::size_t next = first; const dom::key_value_pair member : object) {
            copy_value(member.value, nodes[next++], nodes);
        }
    } else if (double number = 0; element.get(number) == simdjson::SUCCESS) {
        node.value = number;
    } else if (std::string_view text; element.get(text) == simdjson::SUCCESS) {
        node.value = text;
    } else if (bool truth = false; element.get(truth) == simdjson::SUCCESS) {
        node.value = truth;
    }
}

bool is_null(const JsonNode& node) {
    return std::holds_alternative<std::monostate>(node.value);
}

/// Lets a key be found quickly among any number of others.
void index_large_objects(std::span<JsonNode> nodes, std::deque<std::vector<const JsonNode*>>& indices) {
    for (JsonNode& node : nodes) {
        auto* object = std::get_if<JsonNode::Object>(&node.value);
        if (object == nullptr || object->members.size() <= most_scanned_members) {
            continue;
        }
        std::vector<const JsonNode*>& index = indices.emplace_back();
        for (const JsonNode& member : object->members) {
            if (!is_null(member)) {
                index.push_back(&member);
            }
        }
        std::ranges::stable_sort(index, {}, &JsonNode::key);
        object->by_key = &index;
    }
}

std::string member_location(const JsonNode& parent, std::string_view key);

std::string node_location(const JsonNode& node) {
    if (node.parent == nullptr) {
        return std::string(node.key);
    }
    if (const auto* array = std::get_if<JsonNode::Array>(&node.parent->value)) {
        return fmt::format("{}[{}]", node_location(*node.parent), &node - array->items.data());
    }
    return member_location(*node.parent, node.key);
}

std::string member_location(const JsonNode& parent, std::string_view key) {
    return fmt::format("{}{}{}", node_location(parent), parent.parent == nullptr ? ": " : ".", excerpt(key));
}

} // namespace

template <typename T>
const T& Json::as(std::string_view kind) const {
    if (node_ == nullptr) {
        fail("is missing");
    }
    if (!std::holds_alternative<T>(node_->value)) {
        fail(fmt::format("must be {}", kind));
    }
    return std::get<T>(node_->value);
}

Json Json::operator[](std::string_view key) const {
    if (node_ == nullptr) {
        return *this;
    }
    const auto& [members, by_key] = as<JsonNode::Object>("an object");
    if (by_key != nullptr) {
        const auto found = std::ranges::lower_bound(*by_key, key, {}, &JsonNode::key);
        return {found != by_key->end() && (*found)->key == key ? *found : nullptr, node_, key};
    }
    for (const JsonNode& member : members) {
        // Some writers put null for what they leave out.
        if (member.key == key && !is_null(member)) {
            return {&member, node_, key};
        }
    }
    return {nullptr, node_, key};
}

Json Json::at(std::size_t index) const {
    if (index >= size()) {
        fail(fmt::format("must have at least {} items", index + 1));
    }
    return {&as<JsonNode::Array>("an array").items[index], node_, {}};
}

std::size_t Json::size() const {
    return node_ == nullptr ? 0 : as<JsonNode::Array>("an array").items.size();
}

std::vector<Json> Json::items() const {
    std::vector<Json> result;
    result.reserve(size());
    for (std::size_t index = 0; index < size(); ++index) {
        result.push_back(at(index));
    }
    return result;
}

std::vector<Json> Json::members() const {
    std::vector<Json> result;
    if (node_ == nullptr) {
        return result;
    }
    for (const JsonNode& member : as<JsonNode::Object>("an object").members) {
        if (!is_null(member)) {
            result.push_back({&member, node_, member.key});
        }
    }
    return result;
}

bool Json::is_object() const {
    return node_ != nullptr && std::holds_alternative<JsonNode::Object>(node_->value);
}

bool Json::is_string() const {
    return node_ != nullptr && std::holds_alternative<std::string_view>(node_->value);
}

bool Json::is_boolean() const {
    return node_ != nullptr && std::holds_alternative<bool>(node_->value);
}

std::optional<std::string> Json::scalar() const {
    if (node_ != nullptr && std::holds_alternative<double>(node_->value)) {
        return fmt::to_string(std::get<double>(node_->value));
    }
    if (is_boolean()) {
        return fmt::to_string(boolean(false));
    }
    return is_string() ? std::optional(std::string(string())) : std::nullopt;
}

bool Json::boolean(bool fallback) const {
    return node_ == nullptr ? fallback : as<bool>("true or false");
}

std::string_view Json::string(std::optional<std::string_view> fallback) const {
    return node_ == nullptr && fallback ? *fallback : as<std::string_view>("a string");
}

std::size_t Json::choice(std::span<const std::string_view> names,
                         std::optional<std::string_view> fallback) const {
    const auto found = std::ranges::find(names, string(fallback));
    if (found == names.end()) {
        fail(fmt::format("must be {} or {}, not \"{}\"", fmt::join(names.first(names.size() - 1), ", "),
                         names.back(), excerpt(string())));
    }
    return found - names.begin();
}

double Json::number(std::optional<double> fallback) const {
    const double value = node_ == nullptr && fallback ? *fallback : as<double>("a number");
    if (std::abs(value) > std::numeric_limits<float>::max()) {
        fail(fmt::format("{} is too large", value));
    }
    return value;
}

std::uint64_t Json::whole(std::optional<std::uint64_t> fallback) const {
    if (node_ == nullptr && fallback) {
        return *fallback;
    }
    const double value = as<double>("a whole number");
    if (value < 0 || value > 0x1p53 || value != std::floor(value)) {
        fail(fmt::format("must be a whole number from 0 to 2^53, not {}", value));
    }
    return static_cast<std::uint64_t>(value);
}

std::uint32_t Json::index_in(const Json& array) const {
    const std::uint64_t index = whole();
    if (index >= array.size()) {
        fail(fmt::format("{} is out of range for the {} {}", index, array.size(), array.key_));
    }
    return static_cast<std::uint32_t>(index);
}

void Json::expect_size(std::size_t count) const {
    if (size() != count) {
        fail(fmt::format("must have {} items, not {}", count, size()));
    }
}

std::string Json::location() const {
    return node_ != nullptr ? node_location(*node_) : member_location(*parent_, key_);
}

void Json::fail(std::string_view cause) const {
    throw Error(fmt::format("{}: {}", location(), cause));
}

struct JsonDocument::Storage {
    std::string name;
    dom::document document;
    std::vector<JsonNode> nodes;
    std::deque<std::vector<const JsonNode*>> indices;
};

JsonDocument::JsonDocument(std::string_view text, std::string name)
    : storage_(std::make_unique<Storage>(std::move(name))) {
    text = without_bom(text);
    in_file(storage_->name, [&] { check_markup_size(text, ",[{"); });
    dom::parser parser;
    dom::element root;
    simdjson::error_code error = text.empty() ? simdjson::EMPTY : parser.allocate(text.size(), max_depth);
    if (error == simdjson::SUCCESS) {
        error = parser.parse_into_document(storage_->document, text.data(), text.size()).get(root);
    }
    if (error != simdjson::SUCCESS) {
        throw Error(fmt::format("{}: not valid JSON: {}", storage_->name, simdjson::error_message(error)));
    }
    storage_->nodes.reserve(count_values(root));
    copy_value(root, storage_->nodes.emplace_back(nullptr, storage_->name), storage_->nodes);
    index_large_objects(storage_->nodes, storage_->indices);
}

JsonDocument::~JsonDocument() = default;

Json JsonDocument::root() const {
    return {storage_->nodes.data(), nullptr, {}};
}

} // namespace tessera
