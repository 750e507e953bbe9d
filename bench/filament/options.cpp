#include "options.hpp"

#include <sstream>
#include <stdexcept>
#include <string>

namespace peer {
namespace {

template <typename Number, typename... Rest>
void parse_numbers(const std::string& text, char separator, Number& first, Rest&... rest) {
    std::istringstream stream(text);
    stream >> first;
    const bool separated = ((stream.get() == separator && stream >> rest) && ...);
    if (!separated || stream.fail() || !stream.eof() || (std::is_unsigned_v<Number> && text[0] == '-')) {
        throw std::invalid_argument("cannot read the value '" + text + "'");
    }
}

void parse_vector(const std::string& text, filament::math::float3& vector) {
    parse_numbers(text, ',', vector.x, vector.y, vector.z);
}

} // namespace

std::filesystem::path beside_program(std::string_view name) {
    return std::filesystem::read_symlink("/proc/self/exe").replace_filename(name);
}

Options parse_options(int argc, char** argv) {
    Options options;
    options.ibl = beside_program("ibl");
    for (int i = 1; i < argc; ++i) {
        const std::string name = argv[i];
        const auto value = [&]() -> std::string {
            if (++i == argc) {
                throw std::invalid_argument(name + " needs a value");
            }
            return argv[i];
        };
        if (name == "--model") {
            options.model = value();
        } else if (name == "--spheres") {
            parse_numbers(value(), ',', options.spheres);
        } else if (name == "--size") {
            parse_numbers(value(), 'x', options.width, options.height);
        } else if (name == "--eye") {
            parse_vector(value(), options.eye);
        } else if (name == "--target") {
            parse_vector(value(), options.target);
        } else if (name == "--fov") {
            parse_numbers(value(), ',', options.fov);
        } else if (name == "--sun") {
            parse_vector(value(), options.sun);
        } else if (name == "--shadows") {
            options.shadows = true;
        } else if (name == "--first-frame") {
            options.first_frame = true;
        } else if (name == "--fxaa") {
            options.fxaa = true;
        } else if (name == "--ibl") {
            const std::string path = value();
            options.ibl = path == "none" ? "" : path;
        } else if (name == "--output") {
            options.output = value();
        } else if (name == "--device" && value() == "cpu") {
            options.lavapipe = true;
        } else {
            throw std::invalid_argument("cannot use the option " + name);
        }
    }
    if (options.model.empty() == (options.spheres == 0)) {
        throw std::invalid_argument("give either --model or --spheres");
    }
    if (options.width == 0 || options.height == 0) {
        throw std::invalid_argument("--size must be above zero");
    }
    return options;
}

} // namespace peer
