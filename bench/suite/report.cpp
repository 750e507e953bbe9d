#include "suite/report.hpp"

#include "tessera/core/file.hpp"

#include <fmt/ranges.h>

#include <algorithm>

namespace tessera::bench {
namespace {

using Cells = std::vector<std::string>;

/// To three digits, and empty for what was not measured.
std::string figure(double value) {
    return value <= 0 ? "" : (value >= 100 ? fmt::format("{:.0f}", value) : fmt::format("{:#.3g}", value));
}

Cells headings() {
    return {"Case",
            "Ratio",
            "Beside",
            "ms",
            "Other's ms",
            "CPU ms",
            "Other's CPU ms",
            "Start-up ms",
            "Other's start-up ms",
            "Peak MiB",
            "Other's peak MiB",
            "Device MiB",
            "Auto / forced",
            "Notes"};
}

Cells cells_of(const Row& row) {
    const Result other = row.other.value_or(Result{});
    Cells cells{row.name, figure(row.ratio()), other.who};
    for (const auto member :
         {&Result::milliseconds, &Result::cpu_milliseconds, &Result::first_frame, &Result::peak_mebibytes}) {
        cells.insert(cells.end(), {figure(row.own.*member), figure(other.*member)});
    }
    cells.insert(cells.end(),
                 {figure(row.own.device_mebibytes), figure(row.own.automatic_over_forced), row.own.note});
    return cells;
}

std::string markdown(std::span<const Row> rows, const std::string& device) {
    const auto line = [](const Cells& cells) { return fmt::format("| {} |\n", fmt::join(cells, " | ")); };
    std::string text = device + "\n\n" + line(headings()) + line(Cells(headings().size(), "---"));
    for (const Row& row : rows) {
        text += line(cells_of(row));
    }
    return text;
}

std::string csv(std::span<const Row> rows) {
    const auto line = [](const Cells& cells) { return fmt::format("\"{}\"\n", fmt::join(cells, "\",\"")); };
    std::string text = line(headings());
    for (const Row& row : rows) {
        text += line(cells_of(row));
    }
    return text;
}

std::string xml_text(std::string_view text) {
    std::string escaped;
    for (const char letter : text) {
        escaped += letter == '&' ? "&amp;" : (letter == '<' ? "&lt;" : std::string(1, letter));
    }
    return escaped;
}

/// A bar for each row that has a ratio, from 1x on a logarithmic scale.
std::string chart(std::span<const Row> rows, const std::string& device) {
    constexpr int row_height = 16;
    constexpr int top = 48;
    const auto x_of = [](double ratio) { return 530 + 45 * std::log2(std::clamp(ratio, 0.125, 200.0)); };
    std::string bars;
    int y = top;
    for (const Row& row : rows) {
        if (!row.other) {
            continue;
        }
        const auto [left, right] = std::minmax({x_of(1), x_of(row.ratio())});
        bars += fmt::format(R"(<text x="385" y="{0}" text-anchor="end">{1}</text>)"
                            R"(<rect x="{2:.0f}" y="{3}" width="{4:.0f}" height="12" fill="{5}"/>)"
                            R"(<text x="{6:.0f}" y="{0}">{7}x {8}</text>)"
                            "\n",
                            y + 10, xml_text(row.name), left, y, std::max(right - left, 1.0),
                            row.ratio() < 1 ? "#c8452d" : (row.ratio() < 2 ? "#d9a21b" : "#2d7fc8"),
                            right + 4, figure(row.ratio()), row.other->who);
        y += row_height;
    }
    std::string grid;
    for (const double ratio : {0.25, 1.0, 2.0, 8.0, 32.0, 128.0}) {
        grid += fmt::format(R"(<path d="M{0:.0f} {1}V{2}" stroke="#ddd"/>)"
                            R"(<text x="{0:.0f}" y="{3}" text-anchor="middle">{4}x</text>)"
                            "\n",
                            x_of(ratio), top - 4, y, top - 8, ratio);
    }
    return fmt::format(
        R"(<svg xmlns="http://www.w3.org/2000/svg" width="980" height="{}" font-family="sans-serif" )"
        R"(font-size="11"><rect width="100%" height="100%" fill="white"/><text x="10" y="20" font-size="13">)"
        "How many times faster than the best alternative, on {}</text>\n{}{}</svg>\n",
        y + 8, xml_text(device), grid, bars);
}

} // namespace

std::string summary(const Row& row) {
    const Cells cells = cells_of(row);
    return fmt::format("{:<56} {:>7} ms, {:>7} of CPU{}{}  {}", row.name, cells[3], cells[5],
                       row.other ? fmt::format("  {}x {} ({}, {})", cells[1], cells[2], cells[4], cells[6])
                                 : "",
                       cells[12].empty() ? "" : "  auto / forced " + cells[12], row.own.note);
}

void write_report(std::vector<Row> rows, const std::string& device, const std::filesystem::path& folder) {
    std::ranges::stable_sort(rows, {}, [](const Row& row) { return std::pair(!row.other, row.ratio()); });
    std::filesystem::create_directories(folder);
    for (const auto& [name, text] : {std::pair("report.md", markdown(rows, device)),
                                     {"report.csv", csv(rows)},
                                     {"report.svg", chart(rows, device)}}) {
        write_file(folder / name, std::as_bytes(std::span(text)));
    }
}

} // namespace tessera::bench
