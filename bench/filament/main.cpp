// Draws a benchmark scene with Filament, headless on Vulkan, and prints its median frame time as JSON.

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

constexpr int warm_up_frames = 5;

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

double median_frame_ms(Stage& stage, uint32_t frames) {
    for (int i = 0; i < warm_up_frames; ++i) {
        stage.draw();
    }
    std::vector<double> times(frames);
    for (double& time : times) {
        const auto start = std::chrono::steady_clock::now();
        stage.draw();
        time = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
    }
    std::sort(times.begin(), times.end());
    return (times[(frames - 1) / 2] + times[frames / 2]) / 2;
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
    if (options.first_frame) {
        Pixels picture;
        stage.load(options);
        stage.draw(&picture);
        dprintf(result, "done\n");
        return;
    }
    Pixels background;
    stage.draw(&background);
    stage.load(options);
    const double frame_ms = median_frame_ms(stage, options.frames);
    Pixels picture;
    stage.draw(&picture);

    if (!options.output.empty()) {
        save_ppm(picture, options);
    }
    dprintf(result, "{\"frame_ms\": %.4f, \"coverage\": %.4f}\n", frame_ms, coverage(picture, background));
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
