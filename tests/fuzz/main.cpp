// Usage: tessera_fuzz FIXTURES WORK RUNS SEED [PARSER...]
//
// Damages the tests' fixtures, and goes on from each result that reaches new code. GCC has no libFuzzer. The
// files of the present case are in WORK, which is where they stay if it crashes or hangs.

#include "allocator.hpp"
#include "coverage.hpp"
#include "mutator.hpp"
#include "parsers.hpp"
#include "tessera/core/error.hpp"
#include "tessera/core/file.hpp"

#include <fmt/format.h>
#include <oneapi/tbb/global_control.h>

#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <map>
#include <set>

namespace tessera::fuzz {
namespace {

namespace fs = std::filesystem;

struct Case {
    std::map<std::string, std::string> files;
    std::string entry;
};

/// In order, so that a seed always gives the same run.
std::set<fs::path> entries_of(const fs::path& folder) {
    return {fs::directory_iterator(folder), fs::directory_iterator()};
}

std::vector<Case> find_fixtures(const fs::path& fixtures, const Parser& parser) {
    std::vector<Case> cases;
    if (!parser.example.empty()) {
        cases.push_back({{{"a" + parser.extensions[0], parser.example}}, "a" + parser.extensions[0]});
    }
    const auto is_entry = [&](const fs::path& path) {
        return std::ranges::any_of(parser.extensions, [&](const std::string& extension) {
            return strcasecmp(path.extension().c_str(), extension.c_str()) == 0;
        });
    };
    for (const fs::path& folder : entries_of(fixtures)) {
        const std::set<fs::path> paths = entries_of(folder);
        for (const fs::path& entry : paths) {
            if (!is_entry(entry)) {
                continue;
            }
            Case& found = cases.emplace_back(Case{.entry = entry.filename()});
            for (const fs::path& path : paths) {
                if (path == entry || !is_entry(path)) {
                    const MappedFile file(path);
                    found.files[path.filename()].assign(reinterpret_cast<const char*>(file.bytes().data()),
                                                        file.bytes().size());
                }
            }
        }
    }
    return cases;
}

class Campaign {
public:
    Campaign(const Parser& parser, fs::path work) : parser_(parser), work_(std::move(work)) {
        fs::remove_all(work_);
        fs::create_directories(work_);
    }

    void run(const std::vector<Case>& fixtures, std::uint64_t runs, Mutator mutator) {
        for (const Case& fixture : fixtures) {
            attempt(fixture);
        }
        if (accepted_ == 0) {
            throw Error(fmt::format("no fixture is a good {} file", parser_.name));
        }
        const std::size_t known = branches_;
        accepted_ = 0;
        for (std::uint64_t run = 0; run < runs; ++run) {
            Case next = corpus_[mutator.below(corpus_.size())];
            const Case& donor = corpus_[mutator.below(corpus_.size())];
            const auto any =
                std::next(next.files.begin(), static_cast<int>(mutator.below(next.files.size())));
            mutator.mutate(mutator.below(2) == 0 ? next.files[next.entry] : any->second,
                           donor.files.at(donor.entry));
            attempt(next);
        }
        fmt::println("{:<8}{} fixtures reach {} branches; {} runs, of which {} loaded, reach {}",
                     parser_.name, fixtures.size(), known, runs, accepted_, branches_);
    }

private:
    void lay_out(const Case& next) {
        for (const auto& [name, contents] : on_disk_) {
            if (!next.files.contains(name)) {
                fs::remove(work_ / name);
            }
        }
        for (const auto& [name, contents] : next.files) {
            if (const auto old = on_disk_.find(name); old == on_disk_.end() || old->second != contents) {
                fs::remove(work_ / name); // some file systems flush a file that is overwritten
                std::ofstream(work_ / name, std::ios::binary) << contents;
            }
        }
        on_disk_ = next.files;
    }

    /// Any exception but these two ends the process, as do a sanitizer and the alarm.
    void attempt(const Case& next) {
        constexpr unsigned seconds_of_a_hang = 60;
        lay_out(next);
        alarm(seconds_of_a_hang);
        bool is_costly = false;
        start_tracing();
        allow_bytes(24U << 20U);
        try {
            parser_.parse(work_ / next.entry);
            ++accepted_;
        } catch (const Error& error) {
            if (!std::string_view(error.what()).starts_with(work_.native())) {
                throw std::logic_error(
                    fmt::format("this does not start with a file's name: {}", error.what()));
            }
        } catch (const std::bad_alloc&) {
            is_costly = true;
        }
        allow_bytes(SIZE_MAX);
        const std::size_t fresh = stop_tracing();
        branches_ += fresh;
        if ((fresh > 0 && !is_costly) || corpus_.empty()) {
            corpus_.push_back(next);
        }
    }

    const Parser& parser_;
    fs::path work_;
    std::map<std::string, std::string> on_disk_;
    std::vector<Case> corpus_;
    std::size_t branches_ = 0;
    std::size_t accepted_ = 0;
};

} // namespace
} // namespace tessera::fuzz

int main(int argc, char** argv) {
    namespace fs = std::filesystem;
    using namespace tessera::fuzz;
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    const std::vector<Parser> parsers = all_parsers();
    const auto is_known = [&](const std::string& name) {
        return std::ranges::count(parsers, name, &Parser::name) > 0;
    };
    if (arguments.size() < 4 || !std::all_of(arguments.begin() + 4, arguments.end(), is_known)) {
        fmt::print(stderr, "The parsers are:");
        for (const Parser& parser : parsers) {
            fmt::print(stderr, " {}", parser.name);
        }
        fmt::println(stderr, "");
        return 2;
    }
    const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
    for (const Parser& parser : parsers) {
        if (arguments.size() == 4 || std::count(arguments.begin() + 4, arguments.end(), parser.name) > 0) {
            Campaign(parser, fs::weakly_canonical(fs::absolute(arguments[1])))
                .run(find_fixtures(arguments[0], parser), std::stoull(arguments[2]),
                     Mutator(std::stoull(arguments[3])));
            std::fflush(stdout);
        }
    }
}
