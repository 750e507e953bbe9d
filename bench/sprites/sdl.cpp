// Usage: sdl_peer COUNT SIDE cpu|any
// Draws a swarm with SDL's GPU renderer and one texture, on lavapipe or on the device that SDL prefers.

#include "swarm.hpp"
#include "tessera/core/error.hpp"

#include <SDL3/SDL.h>
#include <fmt/format.h>

#include <cstdlib>
#include <memory>

namespace tessera::bench {
namespace {

template <typename T>
std::unique_ptr<T, void (*)(T*)> own(T* object, void (*destroy)(T*)) {
    if (object == nullptr) {
        throw Error(fmt::format("SDL: {}", SDL_GetError()));
    }
    return {object, destroy};
}

Result time_sdl(const Swarm& swarm) {
    SDL_SetHint(SDL_HINT_VIDEO_DRIVER, "offscreen");
    SDL_Init(SDL_INIT_VIDEO);
    const auto device =
        own(SDL_CreateGPUDevice(SDL_GPU_SHADERFORMAT_SPIRV, false, "vulkan"), SDL_DestroyGPUDevice);
    const auto renderer = own(SDL_CreateGPURenderer(device.get(), nullptr), SDL_DestroyRenderer);
    const auto make_texture = [&](SDL_TextureAccess access, ivec2 size) {
        return own(SDL_CreateTexture(renderer.get(), SDL_PIXELFORMAT_RGBA32, access, size.x, size.y),
                   SDL_DestroyTexture);
    };
    const auto target = make_texture(SDL_TEXTUREACCESS_TARGET, picture_size);
    const auto sprite = make_texture(SDL_TEXTUREACCESS_STATIC, ivec2(swarm.side));
    SDL_UpdateTexture(sprite.get(), nullptr, sprite_image(swarm.side).bytes.data(),
                      static_cast<int>(4 * swarm.side));
    SDL_SetTextureBlendMode(sprite.get(), SDL_BLENDMODE_BLEND);

    const auto side = static_cast<float>(swarm.side);
    Result result = time_frames([&](int frame) {
        SDL_SetRenderTarget(renderer.get(), target.get());
        SDL_SetRenderDrawColor(renderer.get(), 0, 0, 0, 255);
        SDL_RenderClear(renderer.get());
        for (std::size_t index = 0; index < swarm.size(); ++index) {
            const vec2 position = swarm.position(index, frame);
            const SDL_FRect area{position.x, position.y, side, side};
            SDL_RenderTexture(renderer.get(), sprite.get(), nullptr, &area);
        }
        SDL_SetRenderTarget(renderer.get(), nullptr);
        SDL_RenderPresent(renderer.get()); // with no window, this only submits
        SDL_WaitForGPUIdle(device.get());
    });

    SDL_SetRenderTarget(renderer.get(), target.get());
    const auto pixels = own(SDL_RenderReadPixels(renderer.get(), nullptr), SDL_DestroySurface);
    Image picture = Image::blank(picture_size);
    SDL_ConvertPixels(pixels->w, pixels->h, pixels->format, pixels->pixels, pixels->pitch,
                      SDL_PIXELFORMAT_RGBA32, picture.bytes.data(), 4 * pixels->w);
    inspect(result, picture);
    return result;
}

} // namespace
} // namespace tessera::bench

int main(int argc, char** argv) {
    using namespace tessera::bench;
    if (argc != 4) {
        return 2;
    }
    if (std::string_view(argv[3]) == "cpu") {
        setenv("VK_DRIVER_FILES", LAVAPIPE_MANIFEST, 1);
    }
    print_result(time_sdl({std::stoul(argv[1]), static_cast<std::uint32_t>(std::stoul(argv[2]))}));
}
