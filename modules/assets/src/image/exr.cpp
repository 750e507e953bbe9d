#include "image/codecs.hpp"
#include "tessera/core/error.hpp"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>
#include <ImfRgbaFile.h>
#include <ImfStdIO.h>

#include <array>
#include <cmath>
#include <cstring>

namespace tessera::codecs {
namespace {

constexpr std::array channel_names{"R", "G", "B", "A"};

class MemoryStream final : public Imf::IStream {
public:
    explicit MemoryStream(Bytes bytes) : IStream("image"), bytes_(bytes) {}

    bool read(char* target, int count) override {
        const auto length = static_cast<std::size_t>(count);
        if (position_ > bytes_.size() || length > bytes_.size() - position_) {
            throw Error("the file is cut short");
        }
        std::memcpy(target, bytes_.data() + position_, length);
        position_ += length;
        return position_ < bytes_.size();
    }
    std::uint64_t tellg() override { return position_; }
    void seekg(std::uint64_t position) override { position_ = position; }
    std::int64_t size() override { return static_cast<std::int64_t>(bytes_.size()); }

private:
    Bytes bytes_;
    std::uint64_t position_ = 0;
};

uvec2 window_size(const Imath::Box2i& window) {
    return checked_float_size(std::int64_t{window.max.x} - window.min.x + 1,
                              std::int64_t{window.max.y} - window.min.y + 1);
}

/// One channel of interleaved RGBA floats that cover `window`. A channel that the file lacks is filled in.
Imf::Slice slice(const void* pixels, std::size_t channel, const Imath::Box2i& window) {
    return Imf::Slice::Make(Imf::FLOAT, static_cast<const float*>(pixels) + channel, window, sizeof(vec4),
                            sizeof(vec4) * window_size(window).x, 1, 1, channel == 3 ? 1.0 : 0.0);
}

/// Only OpenEXR's half-float interface rebuilds colours from luminance and chroma.
void read_luminance_chroma(Bytes bytes, std::span<vec4> pixels) {
    MemoryStream stream(bytes);
    Imf::RgbaInputFile file(stream);
    const Imath::Box2i window = file.dataWindow();
    std::vector<Imf::Rgba> halves(pixels.size());
    file.setFrameBuffer(Imf::ComputeBasePointer(halves.data(), window), 1, window_size(window).x);
    file.readPixels(window.min.y, window.max.y);
    for (std::size_t index = 0; index < pixels.size(); ++index) {
        const Imf::Rgba& pixel = halves[index];
        pixels[index] = vec4(pixel.r, pixel.g, pixel.b, pixel.a);
    }
}

std::vector<vec4> read_data_window(Imf::InputFile& file, Bytes bytes) {
    const Imf::ChannelList& channels = file.header().channels();
    const auto has = [&](const char* name) { return channels.findChannel(name) != nullptr; };
    const bool grey = !has("R") && !has("G") && !has("B");
    if (grey && !has("Y")) {
        throw Error("it has no R, G, B or Y channel");
    }
    const Imath::Box2i window = file.header().dataWindow();
    const uvec2 size = window_size(window);
    std::vector<vec4> pixels(std::size_t{size.x} * size.y);
    if (grey && has("RY")) {
        read_luminance_chroma(bytes, pixels);
        return pixels;
    }

    Imf::FrameBuffer frame;
    for (std::size_t channel = 0; channel < 4; ++channel) {
        frame.insert(grey && channel == 0 ? "Y" : channel_names[channel],
                     slice(pixels.data(), channel, window));
    }
    file.setFrameBuffer(frame);
    file.readPixels(window.min.y, window.max.y);
    if (grey) {
        for (vec4& pixel : pixels) {
            pixel.g = pixel.b = pixel.r;
        }
    }
    return pixels;
}

/// A sun too bright for half floats is stored as infinity, which would spread through every filter.
vec4 finite(vec4 pixel) {
    constexpr float largest_half = 65504;
    for (int channel = 0; channel < 4; ++channel) {
        if (!std::isfinite(pixel[channel])) {
            pixel[channel] = pixel[channel] > 0 ? largest_half : 0;
        }
    }
    return pixel;
}

} // namespace

Image decode_exr(Bytes bytes) {
    MemoryStream stream(bytes);
    Imf::ContextInitializer options;
    options.setInputStream(&stream);
    options.setMaxImageSize(max_image_side, max_image_side).setMaxTileSize(max_image_side, max_image_side);
    options.setErrorHandler([](exr_const_context_t, exr_result_t, const char*) {}); // it throws as well
    Imf::InputFile file(stream.fileName(), options);
    const Imath::Box2i data = file.header().dataWindow();
    const Imath::Box2i display = file.header().displayWindow();
    const uvec2 size = window_size(display);
    const std::vector<vec4> pixels = read_data_window(file, bytes);

    // The picture is the display window; stored pixels may cover more or less than that.
    Image image = Image::blank(size, PixelFormat::rgba32f);
    const std::size_t data_width = window_size(data).x;
    for (int y = std::max(data.min.y, display.min.y); y <= std::min(data.max.y, display.max.y); ++y) {
        for (int x = std::max(data.min.x, display.min.x); x <= std::min(data.max.x, display.max.x); ++x) {
            image.set(uvec2(x - display.min.x, y - display.min.y),
                      finite(pixels[((y - data.min.y) * data_width) + (x - data.min.x)]));
        }
    }
    return image;
}

std::vector<std::byte> encode_exr(const Image& image) {
    return encode_exr(image.bytes, image.size, channel_names, false);
}

std::vector<std::byte> encode_exr(Bytes words, uvec2 size, std::span<const char* const> channels,
                                  bool integers) {
    const Imf::PixelType type = integers ? Imf::UINT : Imf::FLOAT;
    Imf::Header header(static_cast<int>(size.x), static_cast<int>(size.y));
    header.zipCompressionLevel() = 1; // the low bits of floats are noise, so more effort gains little
    Imf::FrameBuffer frame;
    for (std::size_t channel = 0; channel < channels.size(); ++channel) {
        header.channels().insert(channels[channel], Imf::Channel(type));
        frame.insert(channels[channel],
                     Imf::Slice::Make(type, &words[4 * channel], header.dataWindow(), 4 * channels.size()));
    }

    Imf::StdOSStream stream;
    {
        Imf::OutputFile file(stream, header); // writes its table of rows when destroyed
        file.setFrameBuffer(frame);
        file.writePixels(static_cast<int>(size.y));
    }
    const std::string text = stream.str();
    const Bytes bytes = std::as_bytes(std::span(text));
    return {bytes.begin(), bytes.end()};
}

} // namespace tessera::codecs
