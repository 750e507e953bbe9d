// Runs a copy of ./run as on a machine with no conda, against a mock of micromamba's release.

#include "mock_server.hpp"
#include "support/support.hpp"

#include <fmt/format.h>

#include <sys/wait.h>

#include <cstdlib>
#include <fstream>
#include <iterator>

namespace tessera::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

// Its environments hold a cmake, whose tessera command prints its folder and arguments.
constexpr const char* mock_micromamba = R"(#!/bin/bash
while [[ $1 != --prefix ]]; do shift; done
mkdir -p "$2/bin" "${CONDA_PKGS_DIRS:-$2}"
[[ $* != *unsolvable* ]] || exit 1
cat >"$2/bin/cmake" <<'CMAKE'
#!/bin/bash
[[ $1 == -S ]] || { echo "ninja: no work to do."; exit; }
echo "-- Configuring done"
mkdir -p "$2/build/release/bin" && cd "$2/build/release" && : >build.ninja
printf '#!/bin/bash\nprintf "[%%s]" "${PWD##*/}" "$@"; exit 3' >bin/tessera && chmod +x bin/tessera
CMAKE
chmod +x "$2/bin/cmake"
)";

struct Outcome {
    int status;
    std::string out;
    std::string err;
};

class RunScript : public testing::Test {
protected:
    void SetUp() override {
        if (shell("command -v curl").status != 0) {
            GTEST_SKIP() << "curl is not installed";
        }
        fs::create_directories(checkout);
        for (const char* name : {"run", "scripts", "environment.yml"}) {
            fs::copy(fs::path(TESSERA_SOURCE_DIR) / name, checkout / name, fs::copy_options::recursive);
        }
        ASSERT_EQ(shell("mkdir tools caller && for tool in bash cat chmod curl dirname env flock mkdir mv "
                        "nproc realpath rm sed sha256sum uname; do ln -s \"$(command -v $tool)\" tools; done")
                      .status,
                  0);
        folder.write("micromamba", mock_micromamba);
        asset = shell("uname -m").out == "x86_64\n" ? "/micromamba-linux-64" : "/micromamba-linux-aarch64";
        replies[asset] = MockServer::ok(mock_micromamba);
        replies[asset + ".sha256"] = MockServer::ok(shell("sha256sum micromamba").out.substr(0, 64));
    }

    [[nodiscard]] Outcome shell(const std::string& command) const {
        const auto line = fmt::format("cd '{}' && ({}) >out 2>err", folder.path().string(), command);
        const int status = std::system(line.c_str()); // NOLINT(bugprone-command-processor)
        const auto read = [&](const char* name) {
            std::ifstream file(folder.path() / name);
            return std::string(std::istreambuf_iterator<char>(file), {});
        };
        return {WEXITSTATUS(status), read("out"), read("err")};
    }

    [[nodiscard]] Outcome run(const std::string& arguments) const {
        const MockServer server(replies);
        return shell(fmt::format("cd caller && env -i PATH='{}/tools' TESSERA_MICROMAMBA_URL={} '{}/run' {}",
                                 folder.path().string(), server.url(), checkout.string(), arguments));
    }

    void expect_refused_download(const std::string& cause) const {
        const Outcome outcome = run("build");
        EXPECT_EQ(outcome.status, 1);
        EXPECT_THAT(outcome.err, HasSubstr(cause));
        const std::vector<fs::path> left(fs::directory_iterator(checkout / ".env"), {});
        EXPECT_THAT(left, ElementsAre(checkout / ".env/build.stamp"));
    }

    TemporaryFolder folder;
    fs::path checkout = folder.path() / "my checkout";
    std::string asset;
    std::map<std::string, std::string> replies;
};

TEST_F(RunScript, FetchesMicromambaOnceAndKeepsItInTheCheckout) {
    ASSERT_EQ(run("build").status, 0);
    EXPECT_TRUE(fs::exists(checkout / ".env/cache/pkgs"));
    EXPECT_FALSE(fs::exists(checkout / ".env/lint"));

    replies.clear();
    fs::remove_all(checkout / ".env/build");
    EXPECT_EQ(run("build").status, 0);
    EXPECT_TRUE(fs::exists(checkout / ".env/build/bin/cmake"));
}

TEST_F(RunScript, RefusesAWrongChecksum) {
    replies[asset + ".sha256"] = MockServer::ok(std::string(64, '0'));
    expect_refused_download("does not match its published checksum");
}

TEST_F(RunScript, RefusesAMissingChecksum) {
    replies.erase(asset + ".sha256");
    expect_refused_download("cannot download");
}

TEST_F(RunScript, LeavesNothingOfADownloadThatBreaksOff) {
    replies[asset].resize(replies[asset].size() / 2);
    expect_refused_download("cannot download");
}

TEST_F(RunScript, PrefersAnInstalledMicromamba) {
    ASSERT_EQ(shell("install micromamba tools").status, 0);
    replies.clear();
    EXPECT_EQ(run("build").status, 0);
    EXPECT_FALSE(fs::exists(checkout / ".env/micromamba"));
}

TEST_F(RunScript, TesseraKeepsTheCallersFolderArgumentsOutputAndStatus) {
    const Outcome first = run("tessera info 'a b.glb'");
    EXPECT_EQ(first.out, "[caller][info][a b.glb]");
    EXPECT_EQ(first.status, 3);
    EXPECT_THAT(first.err, HasSubstr("Configuring"));
    EXPECT_EQ(run("tessera devices").err, "");
}

TEST_F(RunScript, RecreatesTheEnvironmentWhenItsFileChanges) {
    ASSERT_EQ(run("build").status, 0);
    std::ofstream(checkout / "environment.yml", std::ios::app) << "  - another\n";
    EXPECT_THAT(run("build").err, testing::AllOf(HasSubstr("Creating"), HasSubstr("Configuring")));
}

TEST_F(RunScript, RecreatesTheEnvironmentWhenTheCheckoutMoves) {
    ASSERT_EQ(run("build").status, 0);
    fs::rename(checkout, folder.path() / "moved");
    checkout = folder.path() / "moved";
    EXPECT_THAT(run("build").err, testing::AllOf(HasSubstr("Creating"), HasSubstr("Configuring")));
}

TEST_F(RunScript, NeverUsesAHalfMadeEnvironment) {
    std::ofstream(checkout / "environment.yml", std::ios::app) << "  - unsolvable\n";
    EXPECT_EQ(run("build").status, 1);
    EXPECT_THAT(run("build").err, HasSubstr("Creating"));
}

TEST_F(RunScript, AnUnknownCommandIsWrongUsage) {
    const Outcome outcome = run("dance");
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr("Usage"));
}

} // namespace
} // namespace tessera::test
