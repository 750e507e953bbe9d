#pragma once

#include "tessera/core/error.hpp"

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

namespace tessera {

/// Identifies a T without keeping it alive. Once the T is gone the handle is stale for good: using it is an
/// error, and it never comes to mean another object.
template <typename T>
struct Handle {
    std::uint32_t index = 0;
    std::uint32_t generation = 0; ///< 0 identifies nothing

    explicit operator bool() const { return generation != 0; }
    bool operator==(const Handle&) const = default;
};

/// A counted reference. A resource is released with its last one, unless it was made resident.
template <typename T>
using Ref = std::shared_ptr<T>;

/// An array whose places are reused, each time under a new generation.
template <typename Tag, typename Value>
class HandleMap {
public:
    Handle<Tag> insert(Value value) {
        if (free_.empty()) {
            free_.push_back(static_cast<std::uint32_t>(places_.size()));
            places_.emplace_back();
        }
        const std::uint32_t index = free_.back();
        free_.pop_back();
        places_[index].value = std::move(value);
        ++size_;
        return {index, ++places_[index].generation};
    }

    /// `handle` must be current.
    void erase(Handle<Tag> handle) {
        Place& place = places_[handle.index];
        place.value = {};
        --size_;
        if (++place.generation != 0) { // a place whose generations have run out is retired
            free_.push_back(handle.index);
        }
    }

    /// Null if the handle is stale.
    [[nodiscard]] Value* find(Handle<Tag> handle) {
        const bool current = handle.index < places_.size() && handle.generation % 2 == 1 &&
                             places_[handle.index].generation == handle.generation;
        return current ? &places_[handle.index].value : nullptr;
    }

    template <typename Visitor>
    void for_each(const Visitor& visit) {
        for (Place& place : places_) {
            if (place.generation % 2 == 1) {
                visit(place.value);
            }
        }
    }

    [[nodiscard]] std::size_t size() const { return size_; }

private:
    struct Place {
        Value value{};
        std::uint32_t generation = 0; ///< odd while in use
    };

    std::vector<Place> places_;
    std::vector<std::uint32_t> free_;
    std::size_t size_ = 0;
};

template <typename T>
class Registry;

/// What every registered object has.
template <typename T>
class Resource {
public:
    Resource(const Resource&) = delete;
    Resource& operator=(const Resource&) = delete;

    [[nodiscard]] Handle<T> handle() const { return handle_; }
    [[nodiscard]] const std::string& name() const { return name_; }
    /// What it was loaded from, if anything.
    [[nodiscard]] const std::filesystem::path& file() const { return file_; }

private:
    friend T;
    friend class Registry<T>;
    Resource() = default;
    ~Resource() = default;

    Handle<T> handle_;
    std::string name_;
    std::filesystem::path file_;
};

struct RegistryStats {
    std::size_t live = 0;
    std::size_t resident = 0;
    std::size_t references = 0; ///< held by the program and by other resources
    std::uint64_t created = 0;  ///< since the start
    std::uint64_t gpu_bytes = 0;
};

/// Finds the live resources of one kind by handle or by name.
template <typename T>
class Registry {
public:
    /// `kind` is how errors speak of a T.
    explicit Registry(std::string kind) : kind_(std::move(kind)) {}
    Registry(const Registry&) = delete;
    Registry& operator=(const Registry&) = delete;
    ~Registry() {
        state_->entries.for_each([](Entry& entry) { Ref<T>().swap(entry.resident); });
    }

    /// Takes over a new object. An empty name leaves it reachable by handle only.
    Ref<T> add(std::string name, std::unique_ptr<T> object, std::filesystem::path file = {}) {
        if (state_->names.contains(name)) {
            throw Error("a " + kind_ + " named '" + name +
                        "' already exists; look it up, or use another name");
        }
        object->name_ = std::move(name);
        object->file_ = std::move(file);
        object->handle_ = state_->entries.insert({object.get()});
        Ref<T> reference(object.release(), [state = state_](T* released) {
            const std::unique_ptr<T> owner(released);
            state->release_name(*released);
            state->entries.erase(released->handle());
        });
        entry(reference->handle()).weak = reference;
        if (!reference->name().empty()) {
            state_->names.emplace(reference->name(), reference->handle());
        }
        ++state_->created;
        return reference;
    }

    /// Empty if nothing has that name.
    [[nodiscard]] Ref<T> find(const std::string& name) const {
        const auto found = state_->names.find(name);
        return found == state_->names.end() ? nullptr : acquire(found->second);
    }
    [[nodiscard]] bool contains(Handle<T> handle) const { return state_->entries.find(handle) != nullptr; }
    /// These throw for a stale handle.
    [[nodiscard]] Ref<T> acquire(Handle<T> handle) const { return entry(handle).weak.lock(); }
    [[nodiscard]] T& at(Handle<T> handle) const { return *entry(handle).object; }

    /// Lets another object take this one's name, so that its file can be loaded afresh.
    void release_name(const T& object) { state_->release_name(object); }

    [[nodiscard]] std::vector<Ref<T>> all() const {
        std::vector<Ref<T>> found;
        state_->entries.for_each([&](const Entry& entry) { found.push_back(entry.weak.lock()); });
        return found;
    }

    /// A resident resource stays when its last reference goes.
    void set_resident(Handle<T> handle, bool resident = true) {
        (resident ? acquire(handle) : Ref<T>()).swap(entry(handle).resident);
    }

    [[nodiscard]] RegistryStats stats() const {
        RegistryStats stats{.live = state_->entries.size(), .created = state_->created};
        state_->entries.for_each([&](const Entry& entry) {
            stats.resident += entry.resident ? 1 : 0;
            stats.references += entry.weak.use_count() - (entry.resident ? 1 : 0);
            stats.gpu_bytes += entry.object->gpu_bytes();
        });
        return stats;
    }

private:
    struct Entry {
        T* object = nullptr;
        std::weak_ptr<T> weak;
        Ref<T> resident;
    };

    /// Shared with the references, which may outlive the registry.
    struct State {
        HandleMap<T, Entry> entries;
        std::unordered_map<std::string, Handle<T>> names;
        std::uint64_t created = 0;

        void release_name(const T& object) {
            if (const auto named = names.find(object.name());
                named != names.end() && named->second == object.handle()) {
                names.erase(named);
            }
        }
    };

    [[nodiscard]] Entry& entry(Handle<T> handle) const {
        Entry* found = state_->entries.find(handle);
        if (found == nullptr) {
            throw Error("a " + kind_ + " handle is empty or stale: keep a Ref to it, or make it resident");
        }
        return *found;
    }

    std::string kind_;
    std::shared_ptr<State> state_ = std::make_shared<State>();
};

namespace render {
/// The GPU memory behind one renderer's resources.
struct Store;
} // namespace render

} // namespace tessera
