#include "suite/suite.hpp"

#include "suite/process.hpp"
#include "suite/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace tessera::bench {
namespace {

namespace fs = std::filesystem;

bool is_wanted(const Case& each, const Options& options) {
    const auto is_named = [&](const std::string& text) { return each.name.find(text) != std::string::npos; };
    return options.only.empty() ? !each.on_request : std::ranges::any_of(options.only, is_named);
}

bool show_one_scene(const Result& a, const Result& b, double tolerance) {
    double difference = 0;
    for (std::size_t cell = 0; cell < std::min(a.cells.size(), b.cells.size()); ++cell) {
        difference += std::abs(a.cells[cell] - b.cells[cell]) / static_cast<double>(a.cells.size());
    }
    return std::abs(a.coverage - b.coverage) <= tolerance * a.coverage && difference <= tolerance * 60;
}

/// Runs the sides of one case, and sets Tessera's results beside the others.
class Contest {
public:
    Contest(const Case& each, Options options, Outcome& outcome)
        : case_(each), options_(std::move(options)), outcome_(outcome) {
        options_.case_name = each.name;
    }

    void run(const Side& side) {
        options_.who = side.who;
        try {
            collect(side, run_program(side.command ? side.command(options_)
                                                   : side_command(options_, case_.name, side.who),
                                      !side.run));
        } catch (const Skip&) { // NOLINT(bugprone-empty-catch): the row then names no such peer
        }
    }

    void add_rows() {
        for (const Result& own : own_) {
            Row row{case_.name + (own.variant.empty() ? "" : ", ") + own.variant, own};
            if (own.coverage == 0) {
                outcome_.failures.push_back(row.name + ": Tessera drew nothing");
            }
            for (const Result& other : others_) {
                if (!own.draws_more && other.is_one_shot == own.is_one_shot &&
                    own.variant.starts_with(other.variant)) {
                    compare(row, other);
                }
            }
            for (const std::string& who : own.is_one_shot ? std::vector<std::string>() : failed_peers_) {
                add_note(row, who + " fails");
            }
            fmt::print("{}\n", summary(row));
            std::ignore = std::fflush(stdout);
            outcome_.rows.push_back(row);
        }
    }

private:
    void collect(const Side& side, const Finished& process) {
        bool is_first = true;
        for (const std::string& line : process.lines) {
            std::optional<Result> result = parse_result(line);
            if (!result) {
                fmt::print("{}\n", line);
                continue;
            }
            result->who = result->who.empty() ? side.who : result->who;
            if (!result->is_one_shot) { // later results of a process did not start with it
                result->first_frame = std::exchange(is_first, false) && result->first_frame > 0
                                          ? result->first_frame - process.started
                                          : 0;
            }
            (result->who.starts_with(ours) ? own_ : others_).push_back(*result);
        }
        if (!process.succeeded && side.command) {
            failed_peers_.push_back(side.who);
        } else if (!process.succeeded) {
            outcome_.failures.push_back(fmt::format("{}: the side '{}' failed", case_.name, side.who));
        }
    }

    static void add_note(Row& row, const std::string& note) {
        row.own.note += (row.own.note.empty() ? "" : "; ") + note;
    }

    void compare(Row& row, Result other) {
        if (!show_one_scene(row.own, other, case_.tolerance)) {
            outcome_.failures.push_back(
                fmt::format("{}: {} drew another picture (it covers {:.3f}, and Tessera's {:.3f})", row.name,
                            other.who, other.coverage, row.own.coverage));
            return;
        }
        if (row.other && other.milliseconds < row.other->milliseconds) {
            std::swap(other, *row.other);
        }
        if (row.other) {
            add_note(row, fmt::format("{:.2f}x {}", other.milliseconds / row.own.milliseconds, other.who));
        } else {
            row.other = other;
        }
    }

    const Case& case_;
    Options options_;
    Outcome& outcome_;
    std::vector<Result> own_;
    std::vector<Result> others_;
    std::vector<std::string> failed_peers_;
};

} // namespace

fs::path Options::asset(const fs::path& name) const {
    if (!fs::exists(assets / name)) {
        throw Skip(fmt::format("TESSERA_SAMPLE_ASSETS has no {}", name.string()));
    }
    return fs::absolute(assets / name);
}

fs::path Options::picture_file(const std::string& variant) const {
    return pictures.empty() ? pictures
                            : pictures / fmt::format("{}{}{}-{}.png", case_name, variant.empty() ? "" : ", ",
                                                     variant, who);
}

std::vector<std::string> side_command(const Options& options, const std::string& case_name,
                                      const std::string& who) {
    std::vector<std::string> command{this_program()};
    command.insert(command.end(), options.arguments.begin(), options.arguments.end());
    command.insert(command.end(), {"--case", case_name, "--who", who, "--scratch", options.scratch});
    command.insert(command.end(), options.on_cpu ? 1 : 0, "--cpu");
    return command;
}

Outcome run_cases(std::span<const Case> cases, const Options& options, const std::string& device) {
    if (!options.pictures.empty()) {
        fs::create_directories(options.pictures);
    }
    Outcome outcome;
    for (const Case& each : cases) {
        if (!is_wanted(each, options)) {
            continue;
        }
        fs::create_directories(options.scratch);
        Contest contest(each, options, outcome);
        for (const Side& side : each.sides) {
            if (options.sides.empty() || side.who == "file" ||
                std::ranges::count(options.sides, side.who) > 0) {
                contest.run(side);
            }
        }
        contest.add_rows();
        write_report(outcome.rows, device, options.report);
        fs::remove_all(options.scratch);
    }
    return outcome;
}

void run_side(std::span<const Case> cases, const Options& options) try {
    const Case& each = *std::ranges::find(cases, options.case_name, &Case::name);
    std::ranges::find(each.sides, options.who, &Side::who)->run(options);
} catch (const Skip& reason) {
    fmt::print("{}: {} is skipped, as {}\n", options.case_name, options.who, reason.what());
}

} // namespace tessera::bench
