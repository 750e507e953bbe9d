// A quick first pass counts each piece's vertices. Pieces can then be parsed side by side, each writing its
// vertices to their final place and resolving negative indices as it goes.

#include "obj/parser.hpp"

#include "in_file.hpp"
#include "obj/lines.hpp"
#include "obj/triangulate.hpp"
#include "tessera/core/error.hpp"
#include "tessera/core/memory.hpp"
#include "tessera/core/parallel.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <utility>

namespace tessera::obj {
namespace {

constexpr std::size_t piece_bytes = std::size_t{1} << 18U;

struct Counts {
    std::size_t lines = 0;
    std::size_t positions = 0;
    std::size_t uvs = 0;
    std::size_t normals = 0;
    std::size_t faces = 0;
    std::size_t elements = 0; ///< counted only in a file long enough to pass the limit

    Counts operator+(const Counts& other) const {
        return {lines + other.lines,     positions + other.positions, uvs + other.uvs,
                normals + other.normals, faces + other.faces,         elements + other.elements};
    }
};

/// Whole statements of the file, and what is in them that does not go straight to the result.
struct Piece {
    std::string_view text;
    Counts own;
    Counts before;
    std::vector<vec4> colors;      ///< as written; ends with the last position that has one
    std::vector<Polygon> polygons; ///< to be split once all positions are known
};

std::vector<Piece> split_into_pieces(std::string_view text) {
    std::vector<Piece> pieces;
    while (!text.empty()) {
        const std::size_t line_start = text.rfind('\n', piece_bytes) + 1;
        std::string_view rest = text.substr(line_start);
        while (continues(take_line(rest))) {
        }
        pieces.push_back({text.substr(0, text.size() - rest.size())});
        text = rest;
    }
    return pieces;
}

/// The triangles, lines or points that a statement gives, at most.
std::size_t count_elements(std::string_view keyword, std::string_view rest) {
    std::size_t words = 0;
    for (std::size_t at = 1; at < rest.size(); ++at) {
        words += rest[at - 1] <= ' ' && rest[at] > ' ' ? 1 : 0;
    }
    return keyword == "f" ? std::max<std::size_t>(words, 2) - 2 : words;
}

Counts count_statements(std::string_view text, bool with_elements) {
    Counts counts;
    Statements statements(text);
    while (std::optional<std::string_view> line = statements.next()) {
        const std::string_view keyword = take_word(*line);
        counts.positions += keyword == "v" ? 1 : 0;
        counts.uvs += keyword == "vt" ? 1 : 0;
        counts.normals += keyword == "vn" ? 1 : 0;
        counts.faces += keyword == "f" ? 1 : 0;
        if (with_elements && (keyword == "f" || keyword == "l" || keyword == "p")) {
            counts.elements += count_elements(keyword, *line);
        }
    }
    counts.lines = statements.lines_read();
    return counts;
}

/// Surveys give positions in map coordinates, where a float steps by decimetres. Those are kept relative to
/// a round point near the first one.
dvec3 choose_origin(std::span<const Piece> pieces) {
    const auto piece = std::ranges::find_if(pieces, [](const Piece& each) { return each.own.positions > 0; });
    Statements statements(piece == pieces.end() ? "" : piece->text);
    while (std::optional<std::string_view> line = statements.next()) {
        if (std::array<double, 3> values{}; take_word(*line) == "v" && take_numbers(*line, values) == 3) {
            constexpr double far_out = 1e5;
            const dvec3 first(values[0], values[1], values[2]);
            return glm::length(first) > far_out ? glm::round(first) : dvec3(0);
        }
    }
    return dvec3(0);
}

class PieceParser {
public:
    PieceParser(std::string_view name, Piece& piece, File& file, Section& section)
        : name_(name),
          piece_(&piece),
          file_(&file),
          section_(&section),
          statements_(piece.text),
          next_(piece.before) {}

    void parse() {
        section_->corners.reserve(piece_->own.faces * 3);
        while (std::optional<std::string_view> line = statements_.next()) {
            const std::string_view keyword = take_word(*line);
            if (keyword == "f") {
                parse_face(*line);
            } else if (keyword == "v") {
                parse_position(*line);
            } else if (keyword == "vt") {
                const std::array values = parse_numbers(*line, 1);
                file_->uvs[next_.uvs++] = vec2(values[0], 1 - values[1]);
            } else if (keyword == "vn") {
                parse_normal(*line);
            } else {
                parse_other(keyword, *line);
            }
        }
    }

private:
    [[noreturn]] void fail(std::string_view cause) const {
        throw Error(
            fmt::format("{}: line {}: {}", name_, piece_->before.lines + statements_.lines_read(), cause));
    }

    std::array<double, 3> parse_numbers(std::string_view& text, std::size_t fewest) const {
        std::array<double, 3> values{};
        const std::string_view whole = text;
        if (take_numbers(text, values) < fewest) {
            fail(fmt::format("expected {} finite numbers, not \"{}\"", fewest, excerpt(trim(whole))));
        }
        return values;
    }

    void parse_position(std::string_view text) {
        const std::array values = parse_numbers(text, 3);
        const vec3 position = dvec3(values[0], values[1], values[2]) - file_->origin;
        if (std::isinf(position.x) || std::isinf(position.y) || std::isinf(position.z)) {
            fail("the position is too far from the first one");
        }
        // One more number is a weight for curves; three or four are a colour.
        if (std::array<double, 4> color{0, 0, 0, 1}; take_numbers(text, color) >= 3) {
            piece_->colors.resize(next_.positions - piece_->before.positions, vec4(-1));
            piece_->colors.emplace_back(color[0], color[1], color[2], color[3]);
        }
        file_->positions[next_.positions++] = position;
    }

    /// Exporters write "nan" for the normals of faces with no area. They become zero, and are computed later.
    void parse_normal(std::string_view text) {
        std::array<double, 3> values{};
        const bool usable = take_numbers(text, values) == 3;
        file_->normals[next_.normals++] = usable ? vec3(values[0], values[1], values[2]) : vec3(0);
    }

    /// A negative index counts back from the latest item, which is the `before`th.
    std::uint32_t take_index(std::string_view& text, std::string_view kind, std::size_t before,
                             std::size_t total) const {
        std::int64_t index = 0;
        const char* end = std::to_address(text.end());
        const auto [stop, error] = std::from_chars(std::to_address(text.begin()), end, index);
        if (error != std::errc()) {
            fail(fmt::format("expected the index of a {}, not \"{}\"", kind, excerpt(take_word(text))));
        }
        const std::size_t resolved = static_cast<std::size_t>(index) + (index < 0 ? before : -1);
        if (resolved >= total) {
            fail(fmt::format("there is no {} {}; the file has {}", kind, index, index < 0 ? before : total));
        }
        text = {stop, end};
        return static_cast<std::uint32_t>(resolved);
    }

    /// "1", "1/2", "1//3" or "1/2/3".
    Corner take_corner(std::string_view& text) const {
        const auto take_slash = [&] {
            const bool slash = text.starts_with('/');
            text.remove_prefix(slash ? 1 : 0);
            return slash && !text.empty() && text.front() != '/' && !is_blank(text.front());
        };
        Corner corner{take_index(text, "vertex", next_.positions, file_->positions.size())};
        if (take_slash()) {
            corner.uv = take_index(text, "texture coordinate", next_.uvs, file_->uvs.size());
        }
        if (take_slash()) {
            corner.normal = take_index(text, "normal", next_.normals, file_->normals.size());
        }
        return corner;
    }

    void set_topology(Topology topology) {
        if (std::exchange(topology_, topology) != topology) {
            section_->settings.push_back({Setting::Kind::topology, {}, section_->corners.size(), topology});
        }
    }

    /// "l" is a chain of lines, and "p" a list of points.
    void parse_lines_or_points(std::string_view text, Topology topology) {
        set_topology(topology);
        std::optional<Corner> previous;
        for (text = trim_front(text); !text.empty() && text.front() != '#'; text = trim_front(text)) {
            Corner corner = take_corner(text);
            corner.normal = no_index;
            if (topology == Topology::points) {
                section_->corners.push_back(corner);
            } else if (previous) {
                section_->corners.insert(section_->corners.end(), {*previous, corner});
            }
            previous = corner;
        }
    }

    void parse_face(std::string_view text) {
        set_topology(Topology::triangles);
        std::vector<Corner>& corners = section_->corners;
        const std::size_t first = corners.size();
        for (text = trim_front(text); !text.empty() && text.front() != '#'; text = trim_front(text)) {
            corners.push_back(take_corner(text));
            if (corners.size() - first > max_face_corners) {
                fail(fmt::format("a face has more than the limit of {} corners", max_face_corners));
            }
        }
        const std::size_t count = corners.size() - first;
        if (count < 3) {
            section_->has_other_shapes = true;
            corners.resize(first);
        } else if (count > 3) {
            piece_->polygons.push_back({first, count});
            corners.resize(first + ((count - 2) * 3));
        }
    }

    void parse_other(std::string_view keyword, std::string_view text) {
        using enum Setting::Kind;
        constexpr std::array<std::pair<std::string_view, Setting::Kind>, 5> settings{
            {{"o", object}, {"g", group}, {"usemtl", material}, {"s", smoothing}, {"mtllib", library}}};
        for (const auto& [name, kind] : settings) {
            if (keyword == name) {
                // Each part of a model has its own copy of its names.
                if (constexpr std::size_t longest_name = 4096; text.size() > longest_name) {
                    fail(fmt::format("a name is longer than the limit of {} bytes", longest_name));
                }
                section_->settings.push_back({kind, as_name(text), section_->corners.size()});
            }
        }
        if (keyword == "l" || keyword == "p") {
            parse_lines_or_points(text, keyword == "l" ? Topology::lines : Topology::points);
        } else if (keyword == "curv" || keyword == "surf") {
            section_->has_other_shapes = true;
        }
    }

    std::string_view name_;
    Piece* piece_;
    File* file_;
    Section* section_;
    Statements statements_;
    Counts next_;
    Topology topology_ = Topology::triangles;
};

/// Scanners write sRGB, from 0 to 1 or from 0 to 255. Vertices with no colour are white.
void gather_colors(std::span<const Piece> pieces, File& file) {
    vec4 largest(-1);
    for (const Piece& piece : pieces) {
        for (const vec4& color : piece.colors) {
            largest = glm::max(largest, color);
        }
    }
    if (largest.r < 0) {
        return;
    }
    constexpr float surely_bytes = 2;
    const vec4 range(vec3(std::max({largest.r, largest.g, largest.b}) >= surely_bytes ? 255.0F : 1.0F),
                     largest.a >= surely_bytes ? 255.0F : 1.0F);
    file.colors.resize(file.positions.size(), vec4(1));
    parallel_for(pieces.size(), [&](std::size_t index) {
        for (std::size_t vertex = pieces[index].before.positions;
             const vec4& written : pieces[index].colors) {
            const vec4 color = written.a < 0 ? vec4(1) : glm::clamp(written / range, 0.0F, 1.0F);
            file.colors[vertex++] = vec4(srgb_to_linear(vec3(color)), color.a);
        }
    });
}

void check_limit(std::string_view name, std::size_t count, std::uint64_t limit, std::string_view things) {
    if (count > limit) {
        throw Error(fmt::format("{}: holds more than the limit of {} {}", name, limit, things));
    }
}

} // namespace

File parse(std::string_view text, std::string_view name, const Progress& progress) {
    std::vector<Piece> pieces = split_into_pieces(text);
    const bool may_be_too_many = text.size() / 2 > max_model_triangles;
    std::atomic<std::size_t> elements = 0;
    parallel_for(pieces.size(), [&](std::size_t index) {
        pieces[index].own = count_statements(pieces[index].text, may_be_too_many);
        check_limit(name, elements += pieces[index].own.elements, max_model_triangles,
                    "triangles, lines and points");
    });
    Counts total;
    for (Piece& piece : pieces) {
        piece.before = total;
        total = total + piece.own;
    }
    check_limit(name, std::max({total.positions, total.uvs, total.normals}), max_model_vertices, "vertices");

    File file{.origin = choose_origin(pieces),
              .positions = zeros<vec3>(total.positions),
              .uvs = zeros<vec2>(total.uvs),
              .normals = zeros<vec3>(total.normals),
              .sections = std::vector<Section>(pieces.size())};
    Jobs jobs; // they report the first bad line, whichever thread meets one first
    for (std::size_t index = 0; index < pieces.size(); ++index) {
        jobs.add(1, [&, index] { PieceParser(name, pieces[index], file, file.sections[index]).parse(); });
    }
    jobs.run(progress);

    parallel_for(pieces.size(), [&](std::size_t index) {
        in_file(name,
                [&] { triangulate(pieces[index].polygons, file.positions, file.sections[index].corners); });
    });
    gather_colors(pieces, file);
    return file;
}

} // namespace tessera::obj
