#pragma once

#include "support/pictures.hpp"
#include "support/support.hpp"

#include <nlohmann/json.hpp>

#include <set>

namespace tessera::test {

[[nodiscard]] std::vector<std::string> lines_of(const std::filesystem::path& path);

/// A cube of side 2 * half, with no normals.
[[nodiscard]] std::string cube_obj(double half, double center = 0);

struct Outcome {
    int status = 0;
    std::vector<std::string> out;
    std::vector<std::string> messages; ///< from stderr, less the notice of rendering on the CPU

    /// One key of each JSON line.
    [[nodiscard]] std::vector<nlohmann::json> column(const char* key) const;
};

/// Runs the tessera command as a user would, in a folder of its own and under the validation layers. The
/// folder starts with cube.obj and sky.exr.
class Command : public testing::Test {
protected:
    Command();

    /// `tessera` in the line is the command.
    [[nodiscard]] Outcome shell(const std::string& line) const;
    [[nodiscard]] Outcome run(const std::string& arguments, const std::string& prefix = "") const;
    /// The command must succeed without a message.
    Outcome succeed(const std::string& arguments) const;
    /// The one line that it prints.
    [[nodiscard]] nlohmann::json json_of(const std::string& arguments) const;
    [[nodiscard]] Image picture(const std::string& arguments, const std::string& output = "out.png") const;
    void expect_refusal(int status, const std::string& arguments, const std::string& word) const;

    [[nodiscard]] std::string contents(const std::filesystem::path& name) const;
    /// All the files below a folder, relative to it.
    [[nodiscard]] std::set<std::string> files(const std::filesystem::path& below = {}) const;

    TemporaryFolder folder;
};

} // namespace tessera::test
