#include "display.hpp"

#include "support/pictures.hpp"
#include "tessera/core/file.hpp"

#include <fmt/format.h>

#include <arpa/inet.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <thread>

namespace tessera::test {

using namespace std::chrono_literals;

bool eventually(const std::function<bool()>& holds) {
    for (const auto end = std::chrono::steady_clock::now() + 2min; std::chrono::steady_clock::now() < end;) {
        if (holds()) {
            return true;
        }
        std::this_thread::sleep_for(50ms);
    }
    return false;
}

std::string read_text(const std::filesystem::path& path) {
    std::ifstream file(path);
    return {std::istreambuf_iterator(file), {}};
}

Process::Process(const std::string& command) : id_(fork()) {
    if (id_ == 0) {
        execl("/bin/sh", "sh", "-c", command.c_str(), nullptr);
        _exit(127);
    }
}

Process::~Process() {
    if (id_ > 0) {
        kill(id_, SIGTERM);
        waitpid(id_, nullptr, 0);
    }
}

int Process::wait() {
    int status = 0;
    if (!eventually([&] { return waitpid(id_, &status, WNOHANG) == id_; })) {
        return -1;
    }
    id_ = 0;
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

Display::Display()
    : server_(fmt::format(
          "cd '{}' && exec Xvfb -displayfd 1 -nolisten tcp -noreset -nocursor -screen 0 800x600x24 "
          "-fbdir . >number 2>log",
          folder_.path().string())) {
    std::string number;
    if (!eventually([&] { return (number = read_text(folder_.path() / "number")).ends_with('\n'); })) {
        throw Error("Xvfb did not start: " + read_text(folder_.path() / "log"));
    }
    name_ = fmt::format(":{}", std::stoi(number));
}

bool Display::is_installed() {
    return Process("command -v Xvfb >/dev/null && command -v xdotool >/dev/null").wait() == 0;
}

/// The server keeps its screen in an XWD file: big-endian fields, a colour table, then rows of BGRX.
Image Display::grab(uvec2 size) const {
    const MappedFile file(folder_.path() / "Xvfb_screen0");
    const auto field = [&](int index) {
        return ntohl(reinterpret_cast<const std::uint32_t*>(file.bytes().data())[index]);
    };
    const std::size_t row_bytes = field(12);
    const auto* pixels =
        reinterpret_cast<const std::uint8_t*>(file.bytes().data()) + field(0) + field(19) * 12;
    return paint(size, [&](uvec2 pixel) {
        const std::uint8_t* bgr = pixels + pixel.y * row_bytes + pixel.x * 4;
        return vec4(bgr[2], bgr[1], bgr[0], 255) / 255.0F;
    });
}

} // namespace tessera::test
