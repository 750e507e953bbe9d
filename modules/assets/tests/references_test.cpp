#include "fixtures.hpp"
#include "tessera/assets/model.hpp"
#include "tessera/assets/sheet.hpp"
#include "tessera/assets/tile_map.hpp"

#include <fmt/format.h>

#include <sys/stat.h>

namespace tessera::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

/// Files in root/files name an image. One lies in root/textures, and one beside the root.
class References : public testing::Test {
protected:
    References() {
        fs::create_directories(root / "textures");
        fs::create_directories(root / "files");
        fs::create_directories(outside);
        save_image(Image::blank(uvec2(2)), root / "textures/a.png");
        save_image(Image::blank(uvec2(2)), outside / "secret.png");
    }

    /// Loads each kind of file that can name another, and returns what each has to say against it.
    [[nodiscard]] std::vector<std::string> complaints(const std::string& name,
                                                      const fs::path& asset_root) const {
        const auto file = [&](const char* own_name, const char* text) {
            return folder.write(root / "files" / own_name, fmt::format(fmt::runtime(text), name));
        };
        std::vector<std::string> all;
        const auto attempt = [&](const auto& load) {
            try {
                std::ignore = load();
            } catch (const Error& error) {
                all.emplace_back(error.what());
            }
        };
        file("a.mtl", "newmtl m\nmap_Kd {}\n");
        all = load_model(file("a.obj", "mtllib a.mtl\nusemtl m\nv 0 0 0\np 1\n"), {.asset_root = asset_root})
                  .warnings;
        attempt([&] {
            return load_model(
                file("a.gltf",
                     R"({{"asset":{{"version":"2.0"}},"buffers":[{{"uri":"{}","byteLength":1}}]}})"),
                {.asset_root = asset_root});
        });
        attempt([&] {
            return load_tile_map(
                file(
                    "a.tmx",
                    R"(<map tilewidth="1" tileheight="1"><imagelayer><image source="{}"/></imagelayer></map>)"),
                asset_root);
        });
        attempt([&] {
            return load_sheet(
                file(
                    "a.json",
                    R"({{"frames":{{"f":{{"frame":{{"x":0,"y":0,"w":1,"h":1}}}}}},"meta":{{"image":"{}"}}}})"),
                asset_root);
        });
        return all;
    }

    static auto all_say(const char* text) {
        return testing::AllOf(testing::SizeIs(4), testing::Each(HasSubstr(text)));
    }

    TemporaryFolder folder;
    fs::path root = folder.path() / "root";
    fs::path outside = folder.path() / "root-beside";
};

TEST_F(References, PathsInsideTheRootWorkHoweverTheyAreSpelled) {
    fs::create_directory_symlink("../textures", root / "files/link");
    fs::create_directory_symlink(root, folder.path() / "alias");
    for (const std::string& name :
         {std::string("../textures/a.png"), std::string("../TEXTURES/A.PNG"), std::string("link/a.png"),
          std::string("../../root/textures/a.png"), (root / "textures/a.png").string()}) {
        EXPECT_THAT(complaints(name, root), ElementsAre()) << name;
        EXPECT_THAT(complaints(name, folder.path() / "alias/"), ElementsAre()) << name;
    }
}

TEST_F(References, NothingOutsideTheRootIsFound) {
    fs::create_directory_symlink(outside, root / "files/door");
    fs::create_symlink(outside / "secret.png", root / "files/link.png");
    for (const std::string& name :
         {std::string("../../root-beside/secret.png"), std::string("door/secret.png"),
          std::string("LINK.png"), std::string("door/../root/textures/a.png"),
          (outside / "secret.png").string()}) {
        EXPECT_THAT(complaints(name, {}), ElementsAre()) << name;
        EXPECT_THAT(complaints(name, root), all_say("inside the asset root")) << name;
    }
}

TEST_F(References, TheInputItselfCannotBeALinkOutOfTheRoot) {
    const fs::path model = folder.write(outside / "a.obj", "v 0 0 0\np 1\n");
    fs::create_symlink(model, root / "upload.obj");
    EXPECT_THAT([&] { std::ignore = load_model(root / "upload.obj", {.asset_root = root}); },
                throws_error("upload.obj", "leads out"));
    EXPECT_EQ(load_model(model, {.asset_root = root}).meshes.size(), 1);
    EXPECT_THAT([&] { std::ignore = load_model(model, {.asset_root = root / "absent"}); },
                throws_error("absent", "not a folder"));
}

TEST_F(References, APipeIsNotRead) {
    ASSERT_EQ(mkfifo((root / "files/pipe.png").c_str(), 0600), 0);
    EXPECT_THAT(complaints("pipe.png", {}), all_say("not a regular file"));
}

} // namespace
} // namespace tessera::test
