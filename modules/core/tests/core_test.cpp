#include "tessera/core/file.hpp"
#include "tessera/core/math.hpp"
#include "tessera/core/parallel.hpp"

#include "support/support.hpp"

#include <sys/stat.h>

#include <vector>

namespace tessera {
namespace {

using test::throws_error;

TEST(File, ReadsBackWhatWasWrittenAndLeavesNothingElse) {
    const test::TemporaryFolder folder;
    folder.write("café.txt", "old");
    const MappedFile file(folder.write("café.txt", "newer"));

    EXPECT_THAT(file.bytes(), testing::ElementsAreArray(std::as_bytes(std::span("newer", 5))));
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

TEST(File, WritesThroughASymbolicLink) {
    const test::TemporaryFolder folder;
    const auto real = folder.write("real", "");
    std::filesystem::create_symlink(real, folder.path() / "link");

    EXPECT_TRUE(std::filesystem::is_symlink(folder.write("link", "four")));
    EXPECT_EQ(MappedFile(real).bytes().size(), 4U);
}

TEST(File, ErrorsNameTheFileAndTheCause) {
    const test::TemporaryFolder folder;
    ASSERT_EQ(mkfifo((folder.path() / "pipe").c_str(), 0600), 0);

    EXPECT_THAT([&] { return MappedFile(folder.path() / "gone.glb"); },
                throws_error("gone.glb", "No such file"));
    EXPECT_THAT([&] { return MappedFile(folder.path() / "pipe"); },
                throws_error("pipe", "not a regular file"));
    EXPECT_THAT([&] { write_file(folder.path() / "no/a.png", {}); }, throws_error("a.png", "No such file"));
    EXPECT_THAT([&] { write_file(folder.path() / "pipe", {}); }, throws_error("not a regular file"));
}

TEST(Math, ComposeScalesThenRotatesThenTranslates) {
    const dmat4 transform = compose({5e6, 0, 0}, look_along({1, 0, 0}), {1, 1, 2});
    const Bounds moved = Bounds{.min = {0, 0, -1}, .max = {0, 1, 0}}.transformed(transform);

    EXPECT_NEAR(moved.min.x, 5e6, 1e-6);
    EXPECT_NEAR(moved.max.x, 5e6 + 2, 1e-6);
    EXPECT_NEAR(moved.max.y, 1, 1e-6);
    EXPECT_TRUE(Bounds{}.transformed(transform).empty());
}

TEST(Math, LookingStraightDownKeepsXToTheRight) {
    const quat rotation = look_along({0, -1, 0});

    EXPECT_LT(glm::distance(rotation * vec3(0, 0, -1), vec3(0, -1, 0)), 1e-6F);
    EXPECT_LT(glm::distance(rotation * vec3(1, 0, 0), vec3(1, 0, 0)), 1e-6F);
}

TEST(Parallel, VisitsEveryIndexOnceAndRethrows) {
    std::vector<int> visits(10'000);
    parallel_for(visits.size(), [&](std::size_t index) { ++visits[index]; });

    EXPECT_THAT(visits, testing::Each(1));
    EXPECT_THAT([] { parallel_for(64, [](std::size_t) { throw Error("broken"); }); }, throws_error("broken"));
}

} // namespace
} // namespace tessera
