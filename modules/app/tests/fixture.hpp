#pragma once

#include "support/gpu.hpp"
#include "support/pictures.hpp"
#include "tessera/app/cameras.hpp"

namespace tessera::test {

class Application : public LoggedTest {
protected:
    /// A small application with no window, and with `script` as its input.
    [[nodiscard]] AppDesc headless(std::uint64_t frames, std::string_view script = "") {
        return {.size = {96, 64},
                .renderer = {device_desc()},
                .frames = frames,
                .headless = true,
                .script = load_script(folder.write("script.txt", script))};
    }

    TemporaryFolder folder;
};

} // namespace tessera::test
