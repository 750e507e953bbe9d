#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <span>

namespace tessera {

/// A regular file mapped for reading. Throws Error for anything else: a folder, a device or a pipe.
class MappedFile {
public:
    explicit MappedFile(const std::filesystem::path& path);

    /// Valid for as long as this object, or a copy of it, lives.
    [[nodiscard]] std::span<const std::byte> bytes() const { return {data_.get(), size_}; }

private:
    std::shared_ptr<const std::byte> data_;
    std::size_t size_ = 0;
};

/// Replaces the file in one step, so that readers and failures never meet half of it.
void write_file(const std::filesystem::path& path, std::span<const std::byte> bytes);

} // namespace tessera
