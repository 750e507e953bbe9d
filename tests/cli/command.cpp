#include "command.hpp"

#include <fmt/format.h>

#include <sys/wait.h>

#include <cstdlib>
#include <fstream>

namespace tessera::test {

namespace fs = std::filesystem;
using nlohmann::json;
using testing::ElementsAre;

std::vector<std::string> lines_of(const fs::path& path) {
    std::vector<std::string> lines;
    std::ifstream file(path);
    for (std::string line; std::getline(file, line);) {
        lines.push_back(line);
    }
    return lines;
}

std::string cube_obj(double half, double center) {
    std::string text;
    for (int corner = 0; corner < 8; ++corner) {
        const auto at = [&](int bit) { return center + ((corner & bit) != 0 ? half : -half); };
        text += fmt::format("v {} {} {}\n", at(1), at(2), at(4));
    }
    return text + "f 1 3 4 2\nf 5 6 8 7\nf 1 2 6 5\nf 3 7 8 4\nf 1 5 7 3\nf 2 4 8 6\n";
}

std::vector<json> Outcome::column(const char* key) const {
    std::vector<json> values;
    values.reserve(out.size());
    for (const std::string& line : out) {
        values.push_back(json::parse(line).value(key, json()));
    }
    return values;
}

Command::Command() {
    folder.write("cube.obj", cube_obj(1));
    save_image(paint(
                   {8, 4}, [](uvec2) { return vec4(0.5F, 0.25F, 2, 1); }, PixelFormat::rgba32f),
               folder.path() / "sky.exr");
}

Outcome Command::shell(const std::string& line) const {
    const TemporaryFolder streams;
    const std::string whole = fmt::format(
        "cd '{0}' && export TESSERA_VALIDATION=1 PATH='{1}':\"$PATH\" && ({2}) >'{3}/out' 2>'{3}/err'",
        folder.path().string(), fs::path(TESSERA_COMMAND).parent_path().string(), line,
        streams.path().string());
    const int status = std::system(whole.c_str()); // NOLINT(bugprone-command-processor)
    Outcome outcome{WIFEXITED(status) ? WEXITSTATUS(status) : -1, lines_of(streams.path() / "out"),
                    lines_of(streams.path() / "err")};
    std::erase_if(outcome.messages,
                  [](const std::string& message) { return message.starts_with("tessera: no usable GPU"); });
    return outcome;
}

Outcome Command::run(const std::string& arguments, const std::string& prefix) const {
    return shell(fmt::format("{} '{}' {}", prefix, TESSERA_COMMAND, arguments));
}

Outcome Command::succeed(const std::string& arguments) const {
    Outcome outcome = run(arguments);
    EXPECT_EQ(outcome.status, 0) << arguments;
    EXPECT_THAT(outcome.messages, ElementsAre()) << arguments;
    return outcome;
}

json Command::json_of(const std::string& arguments) const {
    const Outcome outcome = succeed(arguments);
    EXPECT_EQ(outcome.out.size(), 1);
    return json::parse(outcome.out.at(0));
}

Image Command::picture(const std::string& arguments, const std::string& output) const {
    EXPECT_THAT(succeed(fmt::format("render {} --size 64x48 -o '{}'", arguments, output)).out, ElementsAre());
    return load_image(folder.path() / output);
}

void Command::expect_refusal(int status, const std::string& arguments, const std::string& word) const {
    const std::set<std::string> before = files();
    const Outcome outcome = run(arguments);
    EXPECT_EQ(outcome.status, status) << arguments;
    EXPECT_THAT(outcome.messages, ElementsAre(testing::HasSubstr(word))) << arguments;
    EXPECT_THAT(outcome.out, ElementsAre()) << arguments;
    EXPECT_EQ(files(), before) << arguments;
}

std::string Command::contents(const fs::path& name) const {
    std::ifstream file(folder.path() / name, std::ios::binary);
    EXPECT_TRUE(file) << name;
    return {std::istreambuf_iterator(file), {}};
}

std::set<std::string> Command::files(const fs::path& below) const {
    std::set<std::string> names;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder.path() / below)) {
        if (!entry.is_directory()) {
            names.insert(entry.path().lexically_relative(folder.path() / below));
        }
    }
    return names;
}

} // namespace tessera::test
