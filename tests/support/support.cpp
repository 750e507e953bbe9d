#include "support/support.hpp"

#include "tessera/core/file.hpp"

#include <cstdlib>
#include <map>

namespace tessera::test {

namespace fs = std::filesystem;

namespace {

const char* fixtures_folder() {
    return std::getenv("TESSERA_FIXTURES");
}

/// Each different set of small files gets a folder, in which they lie side by side.
void keep_fixtures(const fs::path& folder) {
    constexpr std::uintmax_t largest = 32 << 10;
    std::map<std::string, fs::path> files;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
        if (!entry.is_symlink() && entry.is_regular_file() && entry.file_size() <= largest) {
            files[entry.path().filename()] = entry;
        }
    }
    std::string all;
    for (const auto& [name, path] : files) {
        const MappedFile file(path);
        all.append(name).append(reinterpret_cast<const char*>(file.bytes().data()), file.bytes().size());
    }
    const fs::path kept = fs::path(fixtures_folder()) / std::to_string(std::hash<std::string>()(all));
    if (fs::create_directories(kept)) {
        for (const auto& [name, path] : files) {
            fs::copy_file(path, kept / name);
        }
    }
}

} // namespace

TemporaryFolder::TemporaryFolder() {
    std::string name = fs::temp_directory_path() / "tessera-test-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) {
        throw Error("cannot create " + name);
    }
    path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

fs::path TemporaryFolder::write(const fs::path& name, std::string_view contents) const {
    fs::path file = path_ / name;
    fs::create_directories(file.parent_path());
    write_file(file, std::as_bytes(std::span(contents)));
    if (fixtures_folder() != nullptr) {
        keep_fixtures(path_);
    }
    return file;
}

void keep_fixture(const fs::path& name, std::string_view contents) {
    if (fixtures_folder() != nullptr) {
        TemporaryFolder().write(name, contents);
    }
}

fs::path sample_assets() {
    const char* folder = std::getenv("TESSERA_SAMPLE_ASSETS");
    return folder != nullptr && fs::is_directory(folder) ? fs::absolute(folder) : fs::path();
}

} // namespace tessera::test
