#include "suite/process.hpp"

#include "measure/measure.hpp"
#include "tessera/core/error.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <sstream>

namespace tessera::bench {
namespace {

double to_milliseconds(const timeval& time) {
    return static_cast<double>(time.tv_sec) * 1000 + static_cast<double>(time.tv_usec) / 1000;
}

std::vector<std::string> read_lines(int file) {
    std::stringstream text;
    std::array<char, 65536> block{};
    for (ssize_t count = 0; (count = read(file, block.data(), block.size())) > 0;) {
        text.write(block.data(), count);
    }
    std::vector<std::string> lines;
    for (std::string line; std::getline(text, line);) {
        lines.push_back(line);
    }
    return lines;
}

} // namespace

Finished run_program(std::vector<std::string> arguments, bool quiet) {
    std::vector<char*> pointers(arguments.size() + 1);
    std::ranges::transform(arguments, pointers.begin(), [](std::string& text) { return text.data(); });
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) {
        throw Error("cannot make a pipe for " + arguments.front());
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    if (quiet) {
        posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    }
    Finished run{.started = clock_milliseconds()};
    pid_t child = 0;
    const bool started = posix_spawnp(&child, pointers[0], &actions, nullptr, pointers.data(), environ) == 0;
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    run.lines = read_lines(ends[0]);
    close(ends[0]);

    int status = 0;
    rusage usage{};
    run.succeeded = started && wait4(child, &status, 0, &usage) == child && status == 0;
    run.milliseconds = clock_milliseconds() - run.started;
    run.cpu_milliseconds = to_milliseconds(usage.ru_utime) + to_milliseconds(usage.ru_stime);
    run.peak_mebibytes = static_cast<double>(usage.ru_maxrss) / 1024;
    return run;
}

std::filesystem::path this_program() {
    return std::filesystem::read_symlink("/proc/self/exe");
}

} // namespace tessera::bench
