#pragma once

#include "tessera/core/error.hpp"

#include <filesystem>

namespace tessera {

/// Runs `work`, and puts the file's name before any error that does not start with it.
auto in_file(const std::filesystem::path& path, const auto& work) {
    try {
        return work();
    } catch (const Error& error) {
        const std::string_view message = error.what();
        throw message.starts_with(printable(path.string(), true))
            ? error
            : Error(path.string() + ": " + error.what());
    }
}

} // namespace tessera
