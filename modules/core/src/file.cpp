#include "tessera/core/file.hpp"

#include "tessera/core/error.hpp"

#include <fmt/format.h>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <random>
#include <system_error>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, size)
#define ASAN_UNPOISON_MEMORY_REGION(start, size)
#endif

namespace tessera {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(const fs::path& path, std::string_view action, std::string_view cause) {
    throw Error(fmt::format("{}: cannot {}: {}", path.string(), action, cause));
}

std::string last_system_error() {
    return std::generic_category().message(errno);
}

} // namespace

MappedFile::MappedFile(const fs::path& path) {
    // Merely opening a device can set it going. If a pipe takes the file's place after this test, O_NONBLOCK
    // keeps it from waiting for a writer.
    if (std::error_code missing; fs::is_other(fs::status(path, missing))) {
        fail(path, "read", "it is not a regular file");
    }
    const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) {
        fail(path, "read", last_system_error());
    }
    const std::unique_ptr<const int, void (*)(const int*)> closer(&descriptor,
                                                                  [](const int* file) { close(*file); });
    struct stat status{};
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode)) {
        fail(path, "read", "it is not a regular file");
    }
    size_ = static_cast<std::size_t>(status.st_size);
    if (constexpr std::size_t max_gibibytes = 16; size_ > max_gibibytes << 30U) {
        fail(path, "read", fmt::format("it is larger than the limit of {} GiB", max_gibibytes));
    }
    if (size_ == 0) {
        return; // mmap refuses an empty range
    }
    void* mapping = mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (mapping == MAP_FAILED) {
        fail(path, "read", last_system_error());
    }
    const auto* bytes = static_cast<const std::byte*>(mapping);
    // The rest of the last page can be read, which would hide an overrun from the address sanitizer.
    const std::size_t slack = -size_ % getpagesize();
    ASAN_POISON_MEMORY_REGION(bytes + size_, slack);
    data_.reset(bytes, [mapping, size = size_, slack]([[maybe_unused]] const std::byte* start) {
        ASAN_UNPOISON_MEMORY_REGION(start + size, slack);
        munmap(mapping, size + slack);
    });
}

void write_file(const fs::path& path, std::span<const std::byte> bytes) {
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (fs::exists(status) && !fs::is_regular_file(status)) {
        fail(path, "write", "it is not a regular file");
    }
    // Renaming onto a symbolic link would replace the link instead of the file.
    const fs::path target = fs::exists(status) ? fs::canonical(path) : path;
    // Machines that share a folder may also share a thread's number.
    const fs::path partial =
        target.parent_path() / fmt::format(".tessera-{}-{:x}.partial", gettid(), std::random_device()());

    std::ofstream stream(partial, std::ios::binary);
    stream.write(reinterpret_cast<const char*>(bytes.data()), static_cast<std::streamsize>(bytes.size()));
    stream.close();
    if (!stream || std::rename(partial.c_str(), target.c_str()) != 0) {
        const std::string cause = last_system_error();
        fs::remove(partial, error);
        fail(path, "write", cause);
    }
}

} // namespace tessera
