// Draws a benchmark scene with Filament, headless on Vulkan, and prints what it measured as JSON.

#include "options.hpp"
#include "scenes.hpp"

#include <backend/PixelBufferDescriptor.h>
#include <filament/Camera.h>
#include <filament/Engine.h>
#include <filament/Renderer.h>
#include <filament/SwapChain.h>
#include <filament/View.h>
#include <filament/Viewport.h>
#include <utils/EntityManager.h>

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <stdexcept>
#include <vector>

namespace peer {
namespace {

using namespace filament;
using Pixels = std::vector<math::ubyte4>;

/// An engine with one view. Filament's objects are left for the end of the process to free.
class Stage {
public:
    explicit Stage(const Options& options) : engine_(Engine::create(Engine::Backend::VULKAN)) {
        if (!engine_) {
            throw std::runtime_error("Filament cannot start on Vulkan");
        }
        swap_chain_ = engine_->createSwapChain(options.width, options.height, SwapChain::CONFIG_READABLE);
        renderer_ = engine_->createRenderer();
        // A blue that lit surfaces are unlikely to match, so that coverage counts black ones too.
        renderer_->setClearOptions({{0.02f, 0.05f, 0.2f, 1}, true});

        Camera* camera = engine_->createCamera(utils::EntityManager::get().create());
        const double reach = distance(options.eye, options.target);
        camera->setProjection(options.fov, static_cast<double>(options.width) / options.height, reach / 100,
                              reach * 100);
        camera->lookAt(options.eye, options.target, {0, 1, 0});

        view_ = engine_->createView();
        view_->setScene(engine_->createScene());
        view_->setCamera(camera);
        view_->setViewport({0, 0, options.width, options.height});
        view_->setAntiAliasing(options.fxaa ? View::AntiAliasing::FXAA : View::AntiAliasing::NONE);
        view_->setDithering(View::Dithering::NONE);
        view_->setShadowingEnabled(options.shadows);
        view_->setScreenSpaceRefractionEnabled(false);
        View::RenderQuality quality;
        quality.hdrColorBuffer = View::QualityLevel::MEDIUM; // 32 bits a pixel rather than 64
        view_->setRenderQuality(quality);
    }

    void load(const Options& options) { populate(*engine_, *view_->getScene(), options); }

    void clear() { view_->setScene(engine_->createScene()); }

    void draw(Pixels* read_back = nullptr) {
        // Its result is advice to skip the frame, which a benchmark must not take.
        renderer_->beginFrame(swap_chain_);
        renderer_->render(view_);
        if (read_back) {
            const Viewport& area = view_->getViewport();
            read_back->resize(size_t{area.width} * area.height);
            renderer_->readPixels(0, 0, area.width, area.height,
                                  {read_back->data(), read_back->size() * sizeof(math::ubyte4),
                                   backend::PixelDataFormat::RGBA, backend::PixelDataType::UBYTE});
        }
        renderer_->endFrame();
        engine_->flushAndWait();
    }

private:
    Engine* engine_;
    SwapChain* swap_chain_;
    Renderer* renderer_;
    View* view_;
};

double clock_ms() {
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now().time_since_epoch())
        .count();
}

struct Times {
    double first_frame = 0;
    double frame_ms = 0;
    double cpu_ms = 0;
};

/// As the benchmark's time_frames() does, which another compiler builds.
Times time_frames(Stage& stage) {
    const auto frame = [&] {
        const double start = clock_ms();
        stage.draw();
        return clock_ms() - start;
    };
    frame();
    const double first_frame = clock_ms();
    double latest = frame();
    for (const double end = clock_ms() + 200; clock_ms() < end;) {
        latest = frame();
    }
    std::vector<double> times(static_cast<size_t>(std::clamp(600 / latest, 5.0, 99.0)));
    const std::clock_t before = std::clock();
    std::generate(times.begin(), times.end(), frame);
    const double cpu_ms = 1000 * static_cast<double>(std::clock() - before) / CLOCKS_PER_SEC;
    std::sort(times.begin(), times.end());
    return {first_frame, times[times.size() / 2], cpu_ms / static_cast<double>(times.size())};
}

double coverage(const Pixels& picture, const Pixels& background) {
    size_t drawn = 0;
    for (size_t i = 0; i < picture.size(); ++i) {
        drawn += picture[i].rgb != background[i].rgb;
    }
    return static_cast<double>(drawn) / static_cast<double>(picture.size());
}

void save_ppm(const Pixels& picture, const Options& options) {
    std::ofstream file(options.output, std::ios::binary);
    file << "P6\n" << options.width << ' ' << options.height << "\n255\n";
    for (const math::ubyte4& pixel : picture) {
        file.write(reinterpret_cast<const char*>(&pixel), 3);
    }
    if (!file.flush()) {
        throw std::runtime_error("cannot write " + options.output.string());
    }
}

void run(const Options& options) {
    if (options.lavapipe) {
        setenv("VK_DRIVER_FILES", LAVAPIPE_MANIFEST, 1);
    }
    // Filament logs to stdout, which is kept for the result.
    const int result = dup(STDOUT_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);

    Stage stage(options);
    stage.load(options);
    Pixels picture;
    if (options.first_frame) {
        stage.draw(&picture);
        dprintf(result, "{\"first_frame\": %.3f}\n", clock_ms());
        return;
    }
    const Times times = time_frames(stage);
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);

    stage.draw(&picture);
    if (!options.output.empty()) {
        save_ppm(picture, options);
    }
    Pixels background;
    stage.clear();
    stage.draw(&background);
    dprintf(result,
            R"({"milliseconds": %.4f, "cpu_milliseconds": %.4f, "first_frame": %.3f, "peak_mebibytes": %ld, )"
            R"("coverage": %.4f})"
            "\n",
            times.frame_ms, times.cpu_ms, times.first_frame, usage.ru_maxrss / 1024,
            coverage(picture, background));
}

} // namespace
} // namespace peer

int main(int argc, char** argv) {
    int status = 0;
    try {
        peer::run(peer::parse_options(argc, argv));
    } catch (const std::invalid_argument& error) {
        std::cerr << "filament_peer: " << error.what() << '\n' << peer::usage;
        status = 2;
    } catch (const std::exception& error) {
        std::cerr << "filament_peer: " << error.what() << '\n';
        status = 1;
    }
    // Filament's threads are still running, so static destructors must not.
    std::fflush(nullptr);
    std::_Exit(status);
}
