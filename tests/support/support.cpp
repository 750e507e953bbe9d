#include "support/support.hpp"

#include "tessera/core/file.hpp"

#include <cstdlib>

namespace tessera::test {

namespace fs = std::filesystem;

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
    return file;
}

fs::path sample_assets() {
    const char* folder = std::getenv("TESSERA_SAMPLE_ASSETS");
    return folder != nullptr && fs::is_directory(folder) ? fs::absolute(folder) : fs::path();
}

} // namespace tessera::test
