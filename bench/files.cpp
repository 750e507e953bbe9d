// Scenes in files, each drawn through the library, the command, the forward baseline and Filament.

#include "cases.hpp"
#include "forward/model.hpp"
#include "scenes/scenes.hpp"

namespace tessera::bench {
namespace {

namespace fs = std::filesystem;

struct FileScene {
    std::string name;
    std::string file;
    ModelData (*generate)(const scenes::Folder&); ///< none for a sample file
    dvec3 eye{0, 0, 4};
    uvec2 size = picture_size;
    bool suits_filament = true;

    [[nodiscard]] fs::path path(const Options& options) const {
        return generate == nullptr ? options.asset(file)
                                   : (options.scenes.empty() ? options.scratch : options.scenes) / file;
    }

    void write(const Options& options) const {
        if (const fs::path whole = path(options); !fs::exists(whole)) {
            fs::create_directories(whole.parent_path());
            scenes::save(generate(whole.parent_path()), whole);
        }
    }

    [[nodiscard]] Arguments with_view(const Arguments& arguments) const {
        return with(arguments,
                    {"--eye", point_argument(eye), "--target", "0,0,0", "--size", size_argument(size)});
    }
};

void through_library(Bench& bench, const FileScene& scene) {
    const FrameFunction change = bench.set_stage(scene.eye);
    bench.scene.add(bench.resources.load_model(scene.path(bench.options())));
    Bench::report("", bench.time_scene(change));
}

/// Beside the baseline, as a program that does the same job.
void through_command(const Options& options, const FileScene& scene) {
    const fs::path picture = options.scratch / "picture.png";
    const Arguments own = tessera_command(
        options,
        scene.with_view({"render", scene.path(options), "-o", picture, "--samples", "1", "--no-shadows"}));
    Result result = time_command(own, picture, options.picture_file());
    result.cells.clear(); // the command brings a sun of its own
    Bench::report("command", result);

    Result other = time_command(
        with(side_command(options, scene.name, "forward"), {"--first-picture", picture}), picture, {});
    other.who = "forward";
    print_result(other);
}

Case make_case(const FileScene& scene) {
    // Filament's glTF loader asks for no anisotropic filtering.
    const BenchDesc desc{scene.size, 1};
    Case each{
        scene.name,
        {{"file", [=](const Options& options) { scene.write(options); }},
         bench_side(
             ours, [=](Bench& bench) { through_library(bench, scene); }, desc),
         {std::string(ours) + "'s command", [=](const Options& options) { through_command(options, scene); }},
         forward_side([=](const Options& options) { return load_model(scene.path(options)); }, scene.eye,
                      desc)}};
    each.tolerance = tolerance_for(scene.size);
    if (scene.suits_filament) {
        each.sides.push_back(filament_side(
            [=](const Options& options) { return scene.with_view({"--model", scene.path(options)}); }));
    }
    return each;
}

} // namespace

Cases files() {
    const dvec3 outside = scenes::grid_eye(1000);
    const std::array all{
        FileScene{"One triangle", "triangle.glb", scenes::one_triangle, {0, 0, 2}},
        FileScene{"A room of 24 triangles", "room.glb", scenes::room, {2.5, 0.3, 4}},
        FileScene{"Inside 4,096 spheres", "thicket.glb", scenes::thicket, {1, 2, 4}},
        FileScene{"10,000 long thin triangles", "needles.glb", scenes::needles},
        FileScene{"80,000 masked leaves", "foliage.glb", scenes::foliage, {0, 4, 13}},
        FileScene{"20 layers of glass", "glass.glb", scenes::glass, {0.3, 0.2, 2.5}},
        // Filament draws at most 255 lights.
        FileScene{"1,000 lights", "lights.glb", scenes::lit_spheres, outside, picture_size, false},
        FileScene{"1,000 spheres at 64x64", "spheres.glb", scenes::spheres, outside, {64, 64}},
        FileScene{"1,000 spheres at 3840x2160", "spheres.glb", scenes::spheres, outside, {3840, 2160}},
        FileScene{"Scan of 10M triangles, glb", "scan.glb", scenes::scan, {0, 1, 3}},
        FileScene{"Scan of 10M triangles, OBJ", "scan.obj", scenes::scan, {0, 1, 3}, picture_size, false},
        FileScene{"500 textures of 1024x1024", "gallery.glb", scenes::gallery, {6, 0, 22}},
        FileScene{
            "A house of 92,855 voxels", "vox/scene_house.vox", nullptr, {80, 80, 110}, picture_size, false}};
    Cases cases;
    std::ranges::transform(all, std::back_inserter(cases), make_case);
    return cases;
}

} // namespace tessera::bench
