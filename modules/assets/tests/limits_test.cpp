#include "support/excess.hpp"
#include "tessera/assets/model.hpp"

namespace tessera::test {
namespace {

TEST(Limits, EachIsNamedWithTheFileThatPassesIt) {
    for (const Excess& excess : excessive_files()) {
        if (!excess.is_heavy) {
            const TemporaryFolder folder;
            const std::filesystem::path path = excess.write(folder);
            EXPECT_THAT([&] { load_any(path); }, throws_error(path.string(), excess.cause)) << excess.what;
        }
    }
}

TEST(Limits, AKeyIsFoundAmongManyOthers) {
    const TemporaryFolder folder;
    const std::string text = R"({"nodes":null,)" + repeated(R"("m@":0,"o@":0,)", 100) +
                             R"("nodes":[{"name":"first"}],"nodes":[],"asset":{"version":"2.0"}})";
    EXPECT_EQ(load_model(folder.write("a.gltf", text)).nodes.at(0).name, "first");
}

TEST(Limits, TextFromAFileCannotCommandATerminal) {
    const TemporaryFolder folder;
    const auto path =
        folder.write("a\x1B[2J.gltf", R"({"asset":{"version":"\u001b]0;é\u0007\n\u009b\u202e"}})");
    EXPECT_THAT([&] { load_any(path); }, throws_error(R"(a\x1b[2J.gltf)", R"("\x1b]0;é\x07\n\x9b\u202e")"));
    EXPECT_EQ(printable("\"a\\b\"\t\r\n\xFF", true), "\"a\\b\"\t\\r\n\\xff");
}

} // namespace
} // namespace tessera::test
