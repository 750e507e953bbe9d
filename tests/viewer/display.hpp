#pragma once

#include "support/support.hpp"
#include "tessera/assets/image.hpp"

#include <sys/types.h>

#include <functional>

namespace tessera::test {

/// Asks again and again, for up to two minutes.
[[nodiscard]] bool eventually(const std::function<bool()>& holds);

/// A shell command that runs in the background, and is ended with this object.
class Process {
public:
    explicit Process(const std::string& command);
    ~Process();
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;

    /// The exit status, or -1 if it crashed or hangs.
    [[nodiscard]] int wait();

private:
    pid_t id_ = 0;
};

/// An X server of a test's own.
class Display {
public:
    Display();

    [[nodiscard]] static bool is_installed();
    /// As the DISPLAY variable has it.
    [[nodiscard]] const std::string& name() const { return name_; }
    /// The top left of the screen.
    [[nodiscard]] Image grab(uvec2 size) const;

private:
    TemporaryFolder folder_;
    Process server_;
    std::string name_;
};

[[nodiscard]] std::string read_text(const std::filesystem::path& path);

} // namespace tessera::test
