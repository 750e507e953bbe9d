#pragma once

#include "tessera/core/error.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <string_view>

namespace tessera::test {

/// A folder for fixtures, removed with all that it holds.
class TemporaryFolder {
public:
    TemporaryFolder();
    ~TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    /// Returns the path of the new file.
    std::filesystem::path write(const std::filesystem::path& name, std::string_view contents) const;

private:
    std::filesystem::path path_;
};

/// Offers a file to the fuzzer as a starting point, if TESSERA_FIXTURES names a folder for those. What a
/// TemporaryFolder writes is offered anyway, together with the files beside it.
void keep_fixture(const std::filesystem::path& name, std::string_view contents);

/// The folder that TESSERA_SAMPLE_ASSETS names, or an empty path.
[[nodiscard]] std::filesystem::path sample_assets();

/// Matches a callable that throws an Error whose message holds every one of `parts`.
template <typename... Parts>
auto throws_error(const Parts&... parts) {
    return testing::ThrowsMessage<Error>(testing::AllOf(testing::HasSubstr(parts)...));
}

} // namespace tessera::test

#define TESSERA_SKIP_WITHOUT_SAMPLES()                                                                       \
    if (::tessera::test::sample_assets().empty())                                                            \
    GTEST_SKIP() << "TESSERA_SAMPLE_ASSETS does not name a folder of sample files"
