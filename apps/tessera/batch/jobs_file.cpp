#include "batch/jobs_file.hpp"

#include "jobs/outputs.hpp"
#include "jobs/writer.hpp"
#include "option_table.hpp"
#include "tessera/core/text.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <fstream>

namespace tessera::cli {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

constexpr std::size_t max_line_bytes = 65536;

/// A value as a command line would spell it. A matrix may be a list of rows.
std::string spell(const json& value, std::string_view separator, int depth = 0) {
    if (value.is_object() || depth > 2) {
        throw Error("expected text, a number or a list of numbers");
    }
    if (value.is_number_float()) {
        return fmt::format("{}", value.get<double>()); // 8.0 is a whole number too
    }
    if (!value.is_array()) {
        return value.is_string() ? value.get<std::string>() : value.dump();
    }
    std::string text;
    for (const json& item : value) {
        text += fmt::format("{}{}", text.empty() ? "" : separator, spell(item, separator, depth + 1));
    }
    return text;
}

class JobsFile {
public:
    JobsFile(const fs::path& path, RenderOptions defaults)
        : name_(path == "-" ? "standard input" : path.string()), defaults_(std::move(defaults)) {
        for (const auto table : {picture_options, file_options, output_options}) {
            std::ranges::move(table(options_), std::back_inserter(table_));
        }
        table_.push_back({.name = "input",
                          .apply = [this](const std::string& text) { options_.input = text; },
                          .kind = Option::Kind::path});
        const fs::path source = path == "-" ? "/dev/stdin" : path;
        std::ifstream stream(source, std::ios::binary);
        if (!stream) {
            throw Error(fmt::format("{}: cannot read: {}", name_, std::generic_category().message(errno)));
        }
        folder_ = source != "/dev/stdin" && fs::is_regular_file(source) ? source.parent_path() : fs::path();
        read_lines(stream);
    }

    [[nodiscard]] std::size_t count() const { return lines_.size(); }

    Job job(std::size_t index) {
        const std::size_t number = lines_[index].first;
        options_ = defaults_;
        const std::string error = error_of([&] { parse(lines_[index].second); });
        return {number, options_, error.empty() ? "" : fmt::format("{}:{}: {}", name_, number, error)};
    }

private:
    void read_lines(std::istream& stream) {
        std::vector<char> buffer(max_line_bytes + 1);
        for (std::size_t number = 1; stream.getline(buffer.data(), std::ssize(buffer)); ++number) {
            std::string_view line(buffer.data(), stream.gcount() - (stream.eof() ? 0 : 1));
            if (line.find('\0') != std::string_view::npos) {
                throw Error(name_ + ": it is not UTF-8 text; a jobs file has one JSON object to a line");
            }
            line = without_bom(line);
            if (line.find_first_not_of(" \t\r") != std::string_view::npos) {
                lines_.emplace_back(number, line);
            }
        }
        if (!stream.eof()) {
            throw Error(fmt::format(
                "{}: cannot read it as lines of at most {} bytes; a jobs file has one JSON object to a line",
                name_, max_line_bytes));
        }
    }

    [[nodiscard]] fs::path resolve(std::string text) const {
        if (text.empty() || text.find('\0') != std::string::npos) {
            throw Error("expected a path");
        }
        if (std::error_code missing;
            text.find('\\') != std::string::npos && !fs::exists(folder_ / text, missing)) {
            std::ranges::replace(text, '\\', '/');
        }
        return folder_ / text;
    }

    void apply(std::string name, const json& value) {
        std::ranges::replace(name, '_', '-');
        const auto option = std::ranges::find(table_, name, &Option::name);
        if (option == table_.end()) {
            throw Error(name == "device" ? "one device serves the whole run, so give it on the command line"
                                         : "a job has no such key; the keys are input and the options of "
                                           "`tessera render`, less stats and repeat");
        }
        if (name == "asset-root" && !defaults_.asset_root.empty()) {
            throw Error("the command line has set it for all jobs");
        }
        if (option->kind == Option::Kind::path && !value.is_string()) {
            throw Error("expected a path");
        }
        const std::string text = spell(value, name == "size" ? "x" : ",");
        option->apply(option->kind == Option::Kind::path ? resolve(text).string() : text);
    }

    void parse(const std::string& text) {
        json object;
        if (const std::string error = error_of([&] { object = json::parse(text); }); !object.is_object()) {
            throw Error(fmt::format("expected a JSON object on one line{}",
                                    error.substr(std::min(error.find(": "), error.size()))));
        }
        std::string first_error; // the other keys are still read, so that the report can name the job's files
        for (const auto& item : object.items()) {
            const std::string error =
                item.value().is_null() ? "" : error_of([&] { apply(item.key(), item.value()); });
            if (first_error.empty() && !error.empty()) {
                first_error = fmt::format("{}: {}", item.key(), error);
            }
        }
        if (!first_error.empty() || options_.input.empty()) {
            throw Error(first_error.empty() ? "input is required" : first_error);
        }
        check_combination(options_, "");
        check_outputs(options_, "");
    }

    std::string name_;
    fs::path folder_;
    std::vector<std::pair<std::size_t, std::string>> lines_;
    RenderOptions defaults_;
    RenderOptions options_; ///< what the table writes to
    std::vector<Option> table_;
};

} // namespace

JobList read_jobs(const fs::path& path, const RenderOptions& defaults) {
    const auto file = std::make_shared<JobsFile>(path, defaults);
    return {file->count(), [file](std::size_t index) { return file->job(index); }};
}

} // namespace tessera::cli
