#include "support/gpu.hpp"

#include <utility>

namespace tessera::test {
namespace {

#include "spirv.inc"

} // namespace

LoggedTest::~LoggedTest() {
    for (const std::string& message : messages_) {
        ADD_FAILURE() << "logged: " << message;
    }
}

gpu::DeviceDesc LoggedTest::device_desc() {
    return {.validation = true, .log = [this](Severity severity, std::string_view message) {
                (severity == Severity::notice ? notices : messages_).emplace_back(message);
            }};
}

std::vector<std::string> LoggedTest::take_messages() {
    return std::exchange(messages_, {});
}

gpu::Pipeline multiply_by(const gpu::Device& device, std::uint32_t factor, gpu::Compile when) {
    return {device, gpu::ComputePipelineDesc{"multiply", spirv[0].second, {factor}}, when};
}

} // namespace tessera::test
