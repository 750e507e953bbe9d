#pragma once

#include "support/support.hpp"
#include "tessera/gpu/pipeline.hpp"

namespace tessera::test {

/// Fails if a warning or an error is logged that the test does not take. A base class outlives the members
/// of those derived from it, so this covers their destruction too.
class LoggedTest : public testing::Test {
public:
    ~LoggedTest() override;

protected:
    /// The best device, under the validation layers, logging to this test.
    [[nodiscard]] gpu::DeviceDesc device_desc();
    /// The warnings and errors since the last call.
    [[nodiscard]] std::vector<std::string> take_messages();

    std::vector<std::string> notices;

private:
    std::vector<std::string> messages_;
};

class GpuTest : public LoggedTest {
protected:
    gpu::Device device{device_desc()};
};

struct MultiplyArguments {
    VkDeviceAddress source = 0;
    VkDeviceAddress product = 0;
};

/// A kernel that multiplies one 32-bit word in each workgroup.
[[nodiscard]] gpu::Pipeline multiply_by(const gpu::Device& device, std::uint32_t factor,
                                        gpu::Compile when = gpu::Compile::now);

} // namespace tessera::test
