#include "batch/thumbnails.hpp"

#include "tessera/assets/model.hpp"
#include "tessera/assets/tile_map.hpp"
#include "tessera/core/file.hpp"
#include "tessera/core/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace tessera::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view sheet_start = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<style>
body { margin: 24px; background: #2b2d31; color: #e6e6e6; font: 14px/1.35 system-ui, sans-serif }
h1 { font-size: 20px; font-weight: 500 }
main { display: grid; grid-template-columns: repeat(auto-fill, minmax(200px, 1fr)); gap: 20px 16px }
figure { margin: 0; overflow-wrap: anywhere }
img, p { box-sizing: border-box; width: 100%; aspect-ratio: 1; margin: 0 0 6px; border-radius: 6px }
img { display: block; object-fit: contain; background: #4a4d55; color: #e6e6e6 }
p { padding: 12px; overflow: auto; background: #55302f; font-size: 12px }
small { display: block; color: #a0a4ab }
</style>
)";

bool is_drawable(const fs::path& file) {
    if (extension_of(file) != ".json") {
        return is_model(file) || is_tile_map(file);
    }
    try { // most JSON files are not maps
        const MappedFile mapped(file);
        const std::string_view text = as_text(mapped.bytes());
        return text.find(R"("tilewidth")") != std::string_view::npos &&
               text.find(R"("layers")") != std::string_view::npos;
    } catch (const Error&) {
        return false;
    }
}

std::string as_html(std::string_view text) {
    std::string html;
    for (const char letter : printable(text)) {
        html += std::string_view("&<>\"'").find(letter) == std::string_view::npos
                    ? std::string(1, letter)
                    : fmt::format("&#{};", int{letter});
    }
    return html;
}

std::string as_url(const fs::path& path) {
    std::string url;
    for (const unsigned char byte : path.string()) {
        const bool is_plain =
            std::isalnum(byte) != 0 || byte == '/' || byte == '.' || byte == '-' || byte == '_';
        url += is_plain ? std::string(1, static_cast<char>(byte)) : fmt::format("%{:02X}", byte);
    }
    return url;
}

} // namespace

Thumbnails::Thumbnails(const BatchOptions& options) : options_(options) {
    if (!options.defaults.size_is_given) {
        options_.defaults.size = uvec2(256);
        options_.defaults.size_is_given = true;
    }
    scan({});
    if (entries_.empty()) {
        throw Error(options.source.string() + ": there is no model or map in this folder or below it");
    }
    std::ranges::sort(entries_, {}, &Entry::source);

    // a.glb gives a.png, or a.glb.png if that could be another's picture or the model's own texture.
    std::error_code missing;
    const bool beside_sources = fs::equivalent(options.source, options.folder, missing);
    std::map<std::string, int> claims;
    for (Entry& entry : entries_) {
        entry.picture = fs::path(entry.source).replace_extension(".png");
        ++claims[lower_case(entry.picture)];
        ++claims[lower_case(entry.source) + ".png"];
    }
    for (Entry& entry : entries_) {
        if (beside_sources || claims[lower_case(entry.picture)] > 1) {
            entry.picture = entry.source.string() + ".png";
        }
    }
}

void Thumbnails::scan(const fs::path& below) {
    std::error_code error;
    for (const fs::directory_entry& entry : fs::directory_iterator(options_.source / below, error)) {
        const fs::path name = entry.path().filename();
        std::error_code missing;
        if (name.string().starts_with('.')) {
            continue;
        }
        if (!entry.is_directory(missing)) {
            if (is_drawable(entry.path())) {
                entries_.push_back({below / name});
            }
        } else if (!entry.is_symlink(missing)) { // a link could lead in a circle
            scan(below / name);
        }
    }
    if (error) {
        log_to_stderr(Severity::warning, fmt::format("{}: cannot read: {}",
                                                     (options_.source / below).string(), error.message()));
    }
}

JobList Thumbnails::jobs() const {
    return {entries_.size(), [this](std::size_t index) {
                Job job{index + 1, options_.defaults};
                job.options.input = options_.source / entries_[index].source;
                job.options.outputs.color = options_.folder / entries_[index].picture;
                return job;
            }};
}

void Thumbnails::write_contact_sheet(const std::map<std::size_t, std::string>& errors) const {
    std::string page =
        fmt::format("{0}<title>{1}</title>\n<h1>{1} <small>Files: {2}</small></h1>\n<main>\n", sheet_start,
                    as_html(fs::weakly_canonical(options_.source / "").filename().string()), entries_.size());
    for (std::size_t index = 0; index < entries_.size(); ++index) {
        const auto& [source, picture] = entries_[index];
        const auto error = errors.find(index + 1);
        const std::string content =
            error != errors.end()
                ? fmt::format("<p>{}</p>", as_html(error->second))
                : fmt::format(R"(<a href="{0}"><img src="{0}" alt="No picture" loading="lazy"></a>)",
                              as_url(picture));
        page += fmt::format("<figure>{}<figcaption>{}<small>{}</small></figcaption></figure>\n", content,
                            as_html(source.filename().string()), as_html(source.parent_path().string()));
    }
    page += "</main>\n</html>\n";
    write_file(options_.folder / "index.html", std::as_bytes(std::span(page)));
}

} // namespace tessera::cli
