#include "fixtures.hpp"
#include "image/codecs.hpp"

#include <ImfRgbaFile.h>
#include <png.h>
#include <turbojpeg.h>
#include <webp/encode.h>

#include <random>

namespace tessera::test {
namespace {

using namespace std::string_literals;

Image decode(const std::string& bytes) {
    keep_fixture("a.image", bytes);
    return decode_image(std::as_bytes(std::span(bytes)), "picture");
}

struct PngDesc {
    int color_type;
    int depth;
    std::string row; ///< for every row, or all rows one after another
    int interlace = PNG_INTERLACE_NONE;
    std::uint32_t height = 1;
    std::uint32_t width = 2;
    int filters = PNG_ALL_FILTERS;
    bool first_is_clear = false; ///< for 8-bit grey or RGB
};

/// Palettes are half-transparent red and opaque blue. Each file has a gamma that must be ignored.
std::string make_png(PngDesc desc) {
    std::string file;
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
    png_infop info = png_create_info_struct(png);
    const auto write = [](png_structp writer, png_bytep data, std::size_t size) {
        static_cast<std::string*>(png_get_io_ptr(writer))->append(reinterpret_cast<const char*>(data), size);
    };
    png_set_write_fn(png, &file, write, [](png_structp) {});
    png_set_IHDR(png, info, desc.width, desc.height, desc.depth, desc.color_type, desc.interlace, 0, 0);
    png_set_gAMA(png, info, 1.0);
    if (desc.color_type == PNG_COLOR_TYPE_PALETTE) {
        const std::array<png_color, 2> palette{{{255, 0, 0}, {0, 0, 255}}};
        const png_byte alpha = 51;
        png_set_PLTE(png, info, palette.data(), 2);
        png_set_tRNS(png, info, &alpha, 1, nullptr);
    }
    std::vector<png_bytep> rows(desc.height, reinterpret_cast<png_bytep>(desc.row.data()));
    const std::size_t row_bytes = png_get_rowbytes(png, info);
    for (std::size_t y = 0; y < rows.size() && desc.row.size() > row_bytes; ++y) {
        rows[y] += y * row_bytes;
    }
    if (desc.first_is_clear) {
        png_color_16 key{0, rows[0][0], rows[0][1], rows[0][2], rows[0][0]};
        png_set_tRNS(png, info, nullptr, 0, &key);
    }
    png_set_filter(png, 0, desc.filters);
    png_set_rows(png, info, rows.data());
    png_write_png(png, info, 0, nullptr);
    png_destroy_write_struct(&png, &info);
    return file;
}

std::string make_jpeg(int pixel_format, const std::vector<unsigned char>& pixel, bool progressive = false) {
    std::vector<unsigned char> pixels;
    for (int index = 0; index < 64 * 64; ++index) {
        pixels.insert(pixels.end(), pixel.begin(), pixel.end());
    }
    tjhandle handle = tj3Init(TJINIT_COMPRESS);
    tj3Set(handle, TJPARAM_QUALITY, 100);
    tj3Set(handle, TJPARAM_SUBSAMP, pixel_format == TJPF_GRAY ? TJSAMP_GRAY : TJSAMP_420);
    tj3Set(handle, TJPARAM_PROGRESSIVE, progressive ? 1 : 0);
    unsigned char* data = nullptr;
    std::size_t size = 0;
    tj3Compress8(handle, pixels.data(), 64, 0, 64, pixel_format, &data, &size);
    std::string file(reinterpret_cast<const char*>(data), size);
    tj3Free(data);
    tj3Destroy(handle);
    return file;
}

TEST(Png, ReadsEveryColorTypeAndDepth) {
    const vec4 black(0, 0, 0, 1);
    const std::vector<std::tuple<PngDesc, vec4, vec4>> cases{
        {{PNG_COLOR_TYPE_GRAY, 1, "\x80"}, vec4(1), black},
        {{PNG_COLOR_TYPE_GRAY, 4, {0x30}}, {0.2, 0.2, 0.2, 1}, black},
        {{PNG_COLOR_TYPE_GRAY, 16, "\x33\x33\0\0"s}, {0.2, 0.2, 0.2, 1}, black},
        {{PNG_COLOR_TYPE_GRAY_ALPHA, 8, "\x33\x66\0\xFF"s}, {0.2, 0.2, 0.2, 0.4}, black},
        {{PNG_COLOR_TYPE_PALETTE, 2, "\x10"}, {1, 0, 0, 0.2}, {0, 0, 1, 1}},
        {{PNG_COLOR_TYPE_RGB, 8, "\x33\x66\x99\0\0\0"s, PNG_INTERLACE_ADAM7, 9}, {0.2, 0.4, 0.6, 1}, black},
        {{PNG_COLOR_TYPE_RGBA, 16, std::string(8, '\x66') + std::string(8, '\0')}, vec4(0.4F), vec4(0)}};
    for (const auto& [desc, left, right] : cases) {
        const Image image = decode(make_png(desc));
        ASSERT_EQ(image.size, uvec2(2, desc.height));
        for (std::uint32_t y = 0; y < desc.height; ++y) {
            EXPECT_TRUE(near(image.at({0, y}), left)) << desc.color_type;
            EXPECT_TRUE(near(image.at({1, y}), right)) << desc.color_type;
        }
    }
}

TEST(Png, FlatAreasAndTheirEdgesSurvivePaeth) {
    constexpr std::uint32_t width = 211;
    constexpr std::uint32_t height = 40;
    // Upright stripes leave runs of zeros that repeat the row above, and level ones runs that do not.
    const auto shade = [](std::uint32_t x, std::uint32_t y) {
        return static_cast<std::uint8_t>(y < 20 ? (x / 30 * 31) + (x == y * 10 ? 9 : 0)
                                                : (y * 5) + (x / 100));
    };
    for (const auto& [type, channels] :
         {std::pair(PNG_COLOR_TYPE_GRAY, 1), {PNG_COLOR_TYPE_RGB, 3}, {PNG_COLOR_TYPE_RGBA, 4}}) {
        std::string rows;
        for (std::uint32_t pixel = 0; pixel < width * height; ++pixel) {
            rows.append(channels, static_cast<char>(shade(pixel % width, pixel / width)));
        }
        const Image image =
            decode(make_png({type, 8, rows, PNG_INTERLACE_NONE, height, width, PNG_FILTER_PAETH}));
        for (std::uint32_t pixel = 0; pixel < width * height; ++pixel) {
            ASSERT_EQ(image.bytes[(pixel * 4) + 2], std::byte{shade(pixel % width, pixel / width)})
                << channels << ' ' << pixel;
        }
    }
}

TEST(Png, UndoesEveryFilterWithAndWithoutInterlacing) {
    constexpr std::uint32_t width = 19;
    constexpr std::uint32_t height = 11;
    std::minstd_rand random;
    std::string noise(std::size_t{width} * height * 8, 0);
    std::ranges::generate(noise,
                          [&] { return static_cast<char>(random() % 6 * 51); }); // few values, for ties
    for (const int type :
         {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA, PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGBA}) {
        const int channels =
            ((type & PNG_COLOR_MASK_COLOR) != 0 ? 3 : 1) + ((type & PNG_COLOR_MASK_ALPHA) != 0 ? 1 : 0);
        for (const int filter :
             {PNG_FILTER_NONE, PNG_FILTER_SUB, PNG_FILTER_UP, PNG_FILTER_AVG, PNG_FILTER_PAETH}) {
            for (const ivec2 kind : {ivec2(1, 0), {1, 1}, {2, 0}, {2, 1}}) {
                const int bytes = kind.x;
                const int interlace = kind.y;
                const Image image =
                    decode(make_png({type, bytes * 8, noise, interlace, height, width, filter}));
                for (std::uint32_t pixel = 0; pixel < width * height; ++pixel) {
                    const auto value = [&](int channel) {
                        const auto* at =
                            reinterpret_cast<png_const_bytep>(&noise[((pixel * channels) + channel) * bytes]);
                        return ((at[0] * 256) + at[bytes - 1]) / 65535.0;
                    };
                    const int step = channels / 3;
                    const vec4 expected(value(0), value(step), value(2 * step),
                                        channels % 2 == 0 ? value(channels - 1) : 1);
                    ASSERT_TRUE(near(image.at({pixel % width, pixel / width}), expected, 0.5 / 255))
                        << type << ' ' << filter << ' ' << bytes << ' ' << interlace;
                }
            }
        }
    }
}

TEST(Png, OneColorCanBeClear) {
    for (const int type : {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_RGB}) {
        const Image image =
            decode(make_png({.color_type = type, .depth = 8, .row = "abcabd", .first_is_clear = true}));
        EXPECT_EQ(vec2(image.at({0, 0}).a, image.at({1, 0}).a), vec2(0, 1));
    }
}

TEST(Png, ADamagedByteIsRefusedOrHarmless) {
    const std::string file = make_png({PNG_COLOR_TYPE_RGB, 8, "abcdef", PNG_INTERLACE_ADAM7, 9});
    for (std::size_t at = 0; at < file.size(); ++at) {
        std::string damaged = file;
        damaged[at] ^= 0x21;
        try {
            EXPECT_EQ(decode(damaged).bytes, decode(file).bytes) << at;
        } catch (const Error& error) {
            EXPECT_THAT(error.what(), testing::HasSubstr("picture"));
        }
    }
}

TEST(Webp, ReadsStraightAlphaAndRefusesAFileCutShort) {
    const std::array<std::uint8_t, 8> pixels{51, 102, 204, 51, 255, 0, 0, 255};
    std::uint8_t* data = nullptr;
    const std::size_t size = WebPEncodeLosslessRGBA(pixels.data(), 2, 1, 8, &data);
    const std::string file(reinterpret_cast<const char*>(data), size);
    WebPFree(data);
    EXPECT_TRUE(near(decode(file).at({0, 0}), {0.2, 0.4, 0.8, 0.2}));
    EXPECT_THAT([&] { decode(file.substr(0, size - 8)); }, throws_error("picture", "WebP", "cut short"));
}

TEST(Png, RefusesDamagedAndOversizedFiles) {
    const std::string file = make_png({PNG_COLOR_TYPE_GRAY, 8, "ab"});
    EXPECT_THAT([&] { decode(file.substr(0, file.size() - 20)); }, throws_error("picture", "cut short"));
    EXPECT_THAT([] { decode(make_png({PNG_COLOR_TYPE_GRAY, 8, "ab", 0, 16385})); },
                throws_error("2x16385", "16384"));
}

TEST(Jpeg, ReadsGreyProgressiveAndCmyk) {
    EXPECT_TRUE(near(decode(make_jpeg(TJPF_GRAY, {51})).at({9, 9}), {0.2, 0.2, 0.2, 1}, 0.01));
    EXPECT_TRUE(near(decode(make_jpeg(TJPF_RGB, {51, 102, 204}, true)).at({9, 9}), {0.2, 0.4, 0.8, 1}, 0.01));
    EXPECT_TRUE(near(decode(make_jpeg(TJPF_CMYK, {255, 0, 102, 128})).at({9, 9}), {0.5, 0, 0.2, 1}, 0.01));
}

TEST(Jpeg, RefusesLostPixels) {
    const std::string file = make_jpeg(TJPF_RGB, {1, 2, 3});
    EXPECT_THAT([&] { decode(file.substr(0, file.size() - 30)); }, throws_error("picture", "Premature end"));
}

TEST(Hdr, ReadsFlatRunLengthAndFlippedRows) {
    const Image flat = decode("#?RGBE\r\nFORMAT=32-bit_rle_rgbe\r\n\r\n+Y 2 +X 2\r\n"
                              "\x80\x40\x20\x81\1\1\1\1\x80\x80\x80\x83\x80\x80\x80\0"s);
    EXPECT_EQ(flat.at({1, 1}), vec4(1, 0.5, 0.25, 1));
    EXPECT_EQ(flat.at({0, 0}), vec4(4, 4, 4, 1));
    EXPECT_EQ(flat.at({1, 0}), vec4(0, 0, 0, 1));

    const Image runs = decode("#?RADIANCE\n\n-Y 1 +X 8\n\2\2\0\x08\x88\x80\x86\0\2\x40\x20\x88\0\x88\x82"s);
    EXPECT_EQ(runs.at({0, 0}), vec4(2, 0, 0, 1));
    EXPECT_EQ(runs.at({7, 0}), vec4(2, 0.5, 0, 1));
}

TEST(Hdr, RefusesBadFiles) {
    EXPECT_THAT([] { decode("#?RADIANCE\n\n-Y 8192 +X 16384\n"); }, throws_error("cut short"));
    EXPECT_THAT([] { decode("#?RADIANCE\n\n-Y 1 +X 8\n\2\2\0\x08\x89\1"s); }, throws_error("does not fit"));
    EXPECT_THAT([] { decode("#?RADIANCE\n\n-Y 1 +X 8\n\2\2\0\x09"s); }, throws_error("differs"));
    EXPECT_THAT([] { decode("#?RADIANCE\n\nwide\n"); }, throws_error("header must end"));
    EXPECT_THAT([] { decode("#?RADIANCE\nFORMAT=32-bit_rle_xyze\n\n"); }, throws_error("xyze"));
}

TEST(Exr, PlacesTheDataWindowInTheDisplayWindow) {
    const TemporaryFolder folder;
    const std::filesystem::path path = folder.path() / "a.exr";
    for (const Imf::RgbaChannels channels : {Imf::WRITE_Y, Imf::WRITE_YC, Imf::WRITE_RGB}) {
        {
            const Imath::Box2i data({2, -2}, {5, 1});
            const std::vector<Imf::Rgba> pixels(16, {2, 2, 2});
            Imf::RgbaOutputFile file(path.c_str(), {{0, 0}, {3, 3}}, data, channels);
            file.setFrameBuffer(Imf::ComputeBasePointer(pixels.data(), data), 1, 4);
            file.writePixels(4);
        }
        const Image image = load_image(path);
        ASSERT_EQ(image.size, uvec2(4));
        EXPECT_TRUE(near(image.at({3, 1}), {2, 2, 2, 1}, 0.02));
        EXPECT_EQ(image.at({1, 1}), vec4(0));
        EXPECT_EQ(image.at({3, 2}), vec4(0));
    }
    EXPECT_THAT([&] { decode(read_bytes(path).substr(0, 100)); }, throws_error("picture", "OpenEXR"));
}

TEST(Image, PngAndExrKeepEveryValue) {
    const TemporaryFolder folder;
    for (const auto& [name, format] :
         {std::pair("a.PNG", PixelFormat::rgba8), {"a.exr", PixelFormat::rgba32f}}) {
        Image image = Image::blank({7, 19}, format);
        for (std::uint32_t index = 0; index < 7 * 19; ++index) {
            image.set({index % 7, index / 7},
                      glm::fract(vec4(0.37, 0.11, 0.73, 0.59) * static_cast<float>(index)));
        }
        save_image(image, folder.path() / name);
        EXPECT_EQ(load_image(folder.path() / name).bytes, image.bytes);
    }
}

TEST(Png, LibpngReadsWhatIsWrittenAtAnySize) {
    std::minstd_rand random(1); // NOLINT(bugprone-random-generator-seed)
    for (const uvec2 size : {uvec2(1, 1), uvec2(1, 2), uvec2(2, 1), uvec2(257, 1100)}) {
        Image image = Image::blank(size);
        std::ranges::generate(image.bytes, [&] { return static_cast<std::byte>(random() >> 8U); });
        const std::vector<std::byte> file = codecs::encode_png(image);
        png_image reader{.version = PNG_IMAGE_VERSION};
        std::vector<std::byte> pixels(image.bytes.size());
        ASSERT_TRUE(png_image_begin_read_from_memory(&reader, file.data(), file.size()));
        ASSERT_TRUE(png_image_finish_read(&reader, nullptr, pixels.data(), 0, nullptr));
        EXPECT_EQ(reader.warning_or_error, 0U) << reader.message;
        EXPECT_TRUE(pixels == image.bytes);
        EXPECT_TRUE(codecs::decode_png(file).bytes == image.bytes);
    }
}

TEST(Image, InfinityAndNanBecomeFinite) {
    const TemporaryFolder folder;
    Image image = Image::blank({1, 1}, PixelFormat::rgba32f);
    image.set({0, 0}, {INFINITY, NAN, 1e9, 1});
    save_image(image, folder.path() / "a.exr");
    EXPECT_EQ(load_image(folder.path() / "a.exr").at({0, 0}), vec4(65504, 0, 1e9, 1));
}

TEST(Image, JpegIsLaidOverWhite) {
    const TemporaryFolder folder;
    Image image = Image::blank({1, 1});
    image.set({0, 0}, {1, 0, 0, 0.4});
    save_image(image, folder.path() / "a.jpeg");
    EXPECT_TRUE(near(load_image(folder.path() / "a.jpeg").at({0, 0}), {1, 0.6, 0.6, 1}, 0.01));
}

TEST(Image, ErrorsNameTheSupportedKinds) {
    const TemporaryFolder folder;
    const Image image = Image::blank({1, 1});
    EXPECT_THAT([] { decode("GIF89a"); }, throws_error("picture", "GIF", "PNG, JPEG"));
    EXPECT_THAT([] { decode("RIFF....WEBP"); }, throws_error("WebP"));
    EXPECT_THAT([] { decode(""); }, throws_error("not a known kind"));
    EXPECT_THAT([&] { save_image(image, folder.path() / "a.bmp"); }, throws_error("a.bmp", ".png"));
    EXPECT_THAT([&] { save_image(image, folder.path() / "a.exr"); }, throws_error("a.exr", "rgba32f"));
    EXPECT_THAT([&] { save_image({}, folder.path() / "a.png"); }, throws_error("0x0"));
    EXPECT_THAT([&] { return image.at({1, 0}); }, throws_error("outside"));
    EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

} // namespace
} // namespace tessera::test
