#include "diagnosis.hpp"
#include "support/gpu.hpp"
#include "tessera/gpu/commands.hpp"
#include "tessera/gpu/resources.hpp"

#include <cstdlib>
#include <cstring>
#include <fstream>

namespace tessera::test {
namespace {

namespace fs = std::filesystem;
using namespace gpu;
using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

/// Multiplies on the device, with nothing but this module.
std::uint32_t multiply(const Device& device, std::uint32_t value, std::uint32_t factor,
                       Compile when = Compile::now) {
    const Buffer buffer(device, {"word", sizeof value, Memory::readback});
    std::memcpy(buffer.mapped().data(), &value, sizeof value);
    FrameRing ring(device);
    ring.begin();
    const Commands commands = ring.commands(Queue::main);
    commands.dispatch(multiply_by(device, factor, when),
                      MultiplyArguments{buffer.address(), buffer.address()}, uvec3(1));
    const VkMemoryBarrier to_host{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_SHADER_WRITE_BIT,
                                  VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(commands.handle(), VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_HOST_BIT,
                         0, 1, &to_host, 0, nullptr, 0, nullptr);
    device.wait(ring.submit());
    std::memcpy(&value, buffer.mapped().data(), sizeof value);
    return value;
}

using DeviceChoice = LoggedTest;

TEST_F(DeviceChoice, TakesTheBestAndGivesNoticeOnlyOfTheCpu) {
    const Device device(device_desc());
    for (const DeviceInfo& other : list_devices(device.log())) {
        EXPECT_TRUE(!other.missing.empty() || device.info().kind <= other.kind) << other.name;
    }
    if (device.info().kind == DeviceKind::cpu) {
        EXPECT_THAT(notices, ElementsAre(AllOf(HasSubstr("CPU"), HasSubstr(device.info().name))));
    } else {
        EXPECT_THAT(notices, testing::IsEmpty());
    }
}

TEST_F(DeviceChoice, FollowsAnIndexIntoTheList) {
    DeviceDesc desc = device_desc();
    const std::vector<DeviceInfo> devices = list_devices(desc.log);
    ASSERT_FALSE(devices.empty());
    for (desc.index = 0; *desc.index < devices.size(); ++*desc.index) {
        if (devices[*desc.index].missing.empty()) {
            EXPECT_EQ(Device(desc).info().name, devices[*desc.index].name);
        }
    }
    EXPECT_THAT([&] { Device{desc}; }, throws_error("no device " + std::to_string(devices.size())));
}

TEST_F(DeviceChoice, TakesTheCpuWhenAskedWithoutANotice) {
    DeviceDesc desc = device_desc();
    if (list_devices(desc.log).back().kind != DeviceKind::cpu) {
        GTEST_SKIP() << "there is no software device";
    }
    desc.force_cpu = true;
    EXPECT_EQ(Device(desc).info().kind, DeviceKind::cpu);
    EXPECT_THAT(notices, testing::IsEmpty());
}

class MissingGpu : public testing::Test {
protected:
    void add_card(const std::string& slot, std::string_view kind, std::string_view vendor) const {
        root.write("sys/bus/pci/devices/" + slot + "/class", kind);
        root.write("sys/bus/pci/devices/" + slot + "/vendor", vendor);
    }
    [[nodiscard]] std::string explain(const std::vector<std::string>& errors = {}) const {
        return explain_missing_gpu(errors, root.path());
    }

    TemporaryFolder root;
};

TEST_F(MissingGpu, NeedsNoExplanationOnAMachineWithNone) {
    EXPECT_EQ(explain(), "");
    add_card("network", "0x020000\n", "0x8086\n");
    add_card("server console", "0x030000\n", "0x1a03\n");
    EXPECT_EQ(explain({"libfoo.so: cannot open"}), "");
}

TEST_F(MissingGpu, NamesTheMakerAndTheLibraryThatDidNotLoad) {
    add_card("accelerator", "0x030200\n", "0x10de\n");
    EXPECT_THAT(explain({"found no drivers", "libGLX_nvidia.so.0: cannot open shared object file"}),
                AllOf(HasSubstr("NVIDIA GPU"), HasSubstr("libGLX_nvidia.so.0"),
                      HasSubstr("NVIDIA_DRIVER_CAPABILITIES")));
}

TEST_F(MissingGpu, SuggestsMesaForOtherMakers) {
    add_card("card", "0x030000\n", "0x1002\n");
    EXPECT_THAT(explain(),
                AllOf(HasSubstr("AMD"), HasSubstr("no installed Vulkan driver"), HasSubstr("Mesa")));
}

TEST_F(MissingGpu, IsFoundInAContainerThatHidesTheBus) {
    root.write("dev/nvidiactl", "");
    EXPECT_THAT(explain(), HasSubstr("NVIDIA"));
}

using Gpu = GpuTest;

TEST_F(Gpu, ValidationCatchesAMissingBarrier) {
    const Buffer first(device, {"written then read", 256});
    const Buffer second(device, {"copy", 256});
    FrameRing ring(device);
    ring.begin();
    const VkBufferCopy all{0, 0, 256};
    vkCmdFillBuffer(ring.commands(Queue::main).handle(), first.handle(), 0, 256, 1);
    vkCmdCopyBuffer(ring.commands(Queue::main).handle(), first.handle(), second.handle(), 1, &all);
    device.wait(ring.submit());
    EXPECT_THAT(take_messages(),
                Contains(AllOf(HasSubstr("READ_AFTER_WRITE"), HasSubstr("written then read"))));
}

TEST_F(Gpu, ImpossibleSizesAreRefusedByName) {
    EXPECT_THAT([&] { Buffer(device, {"empty", 0}); }, throws_error("'empty'", "size"));
    EXPECT_THAT([&] { Buffer(device, {"vast", device.max_buffer_bytes() + 1}); },
                throws_error("'vast'", "limit"));
    EXPECT_THAT([&] { Image(device, {"flat", {4, 0}}); }, throws_error("'flat'", "4x0"));
    EXPECT_THAT([&] { Image(device, {"wide", {device.max_image_side() + 1, 1}}); }, throws_error("'wide'"));
}

TEST_F(Gpu, DestructionWaitsForTheFrameThatUsesTheResource) {
    constexpr std::uint64_t size = 1U << 20U;
    const std::uint64_t before = device.allocated_bytes();
    FrameRing ring(device);
    ring.begin();
    vkCmdFillBuffer(ring.commands(Queue::main).handle(), Buffer(device, {"brief", size}).handle(), 0, size,
                    7);
    device.wait_idle();
    EXPECT_GE(device.allocated_bytes(), before + size);
    const Ticket ticket = ring.submit();
    device.wait(ticket);
    EXPECT_TRUE(device.is_done(ticket));
    EXPECT_EQ(device.allocated_bytes(), before);
}

TEST_F(Gpu, BindlessPlacesAreReusedOnlyAfterTheFrame) {
    FrameRing ring(device);
    ring.begin();
    const std::uint32_t released = Image(device, {"first"}).sampled_index();
    const Image during(device, {"during"});
    EXPECT_NE(during.sampled_index(), released);
    device.wait(ring.submit());
    EXPECT_EQ(Image(device, {"after"}).sampled_index(), released);
}

TEST_F(Gpu, EachMipHasAStoragePlaceAndEqualSamplersShareOne) {
    const uvec2 size{37, 5};
    EXPECT_EQ(full_mip_count(size), 6);
    EXPECT_EQ(mip_size(size, 3), uvec2(4, 1));
    const Image image(device, {"colours", size, VK_FORMAT_R8G8B8A8_SRGB, 6});
    EXPECT_NE(image.storage_index(0), image.storage_index(5));
    EXPECT_EQ(image.storage_index(5), image.storage_index(5));

    const std::uint32_t sharp = sampler_index(device, {.magnify = VK_FILTER_NEAREST});
    EXPECT_EQ(sampler_index(device), 0);
    EXPECT_EQ(sampler_index(device, {.magnify = VK_FILTER_NEAREST}), sharp);
    EXPECT_NE(sampler_index(device, {.anisotropy = 1000}), sharp);
}

TEST_F(Gpu, NoMoreThanTwoFramesAreInFlight) {
    FrameRing ring(device);
    std::vector<Ticket> tickets;
    for (std::size_t frame = 0; frame < 8; ++frame) {
        ring.begin();
        EXPECT_TRUE(frame < frames_in_flight || device.is_done(tickets[frame - frames_in_flight]));
        const Buffer buffer(device, {"work", 4U << 20U});
        vkCmdFillBuffer(ring.commands(Queue::main).handle(), buffer.handle(), 0, VK_WHOLE_SIZE, 0);
        tickets.push_back(ring.submit());
    }
    EXPECT_FALSE(device.is_done(tickets.back() + 1));
}

TEST_F(Gpu, TimestampsAddUp) {
    const Timestamps timestamps(device, 3);
    FrameRing ring(device);
    ring.begin();
    for (std::uint32_t mark = 0; mark < 3; ++mark) {
        const Buffer buffer(device, {"work", 4U << 20U});
        vkCmdFillBuffer(ring.commands(Queue::main).handle(), buffer.handle(), 0, VK_WHOLE_SIZE, 0);
        timestamps.mark(ring.commands(Queue::main), mark);
    }
    ring.submit();
    EXPECT_GT(timestamps.milliseconds_between(0, 2), 0);
    EXPECT_NEAR(timestamps.milliseconds_between(0, 1) + timestamps.milliseconds_between(1, 2),
                timestamps.milliseconds_between(0, 2), 1e-6);
}

using Lifetime = LoggedTest;

TEST_F(Lifetime, AResourceKeepsItsDeviceAlive) {
    const Buffer buffer(Device(device_desc()), {"survivor", 16, Memory::upload});
    EXPECT_EQ(buffer.mapped().size(), 16);
    std::ranges::fill(buffer.mapped(), std::byte{1});
}

TEST_F(Lifetime, APipelineThatCompilesInTheBackgroundCanBeUsedOrDroppedAtOnce) {
    std::ignore = multiply_by(Device(device_desc()), 2, Compile::in_background);
    const Device device(device_desc());
    EXPECT_EQ(multiply(device, 6, 9, Compile::in_background), 54);
    const Pipeline pipeline = multiply_by(device, 3, Compile::in_background);
    EXPECT_NE(pipeline.handle(), VK_NULL_HANDLE);
    EXPECT_TRUE(pipeline.is_compiled_by(std::chrono::steady_clock::now()));
}

class PipelineCacheFile : public LoggedTest {
protected:
    void SetUp() override { setenv(variable, home.path().c_str(), 1); }
    void TearDown() override { earlier.empty() ? unsetenv(variable) : setenv(variable, earlier.c_str(), 1); }

    [[nodiscard]] std::vector<fs::path> files() const {
        return {fs::directory_iterator(home.path() / "tessera"), {}};
    }

    static constexpr const char* variable = "XDG_CACHE_HOME";
    std::string earlier = std::getenv(variable) != nullptr ? std::getenv(variable) : "";
    TemporaryFolder home;
};

TEST_F(PipelineCacheFile, IsSavedAndReplacedWhenCorrupt) {
    const auto header_version = [&] {
        VkPipelineCacheHeaderVersionOne header{};
        std::ifstream(files().at(0), std::ios::binary).read(reinterpret_cast<char*>(&header), sizeof header);
        return header.headerVersion;
    };
    EXPECT_EQ(multiply(Device(device_desc()), 6, 7), 42);
    ASSERT_EQ(files().size(), 1);
    EXPECT_EQ(header_version(), VK_PIPELINE_CACHE_HEADER_VERSION_ONE);
    EXPECT_EQ(multiply(Device(device_desc()), 6, 7), 42);

    for (const std::uintmax_t size : {fs::file_size(files()[0]), std::uintmax_t{5}, std::uintmax_t{0}}) {
        home.write(files()[0], std::string(size, 'x'));
        EXPECT_EQ(multiply(Device(device_desc()), 6, 7), 42);
        EXPECT_EQ(header_version(), VK_PIPELINE_CACHE_HEADER_VERSION_ONE) << size << " bytes of rubbish";
    }
}

TEST_F(PipelineCacheFile, IsDoneWithoutWhereItCannotBeWritten) {
    home.write("tessera", "a file where the folder would be");
    EXPECT_EQ(multiply(Device(device_desc()), 3, 5), 15);
}

} // namespace
} // namespace tessera::test
