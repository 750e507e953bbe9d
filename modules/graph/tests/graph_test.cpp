#include "support/gpu.hpp"
#include "tessera/graph/graph.hpp"

#include <cstring>

namespace tessera::test {
namespace {

using namespace graph;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using Words = std::vector<std::uint32_t>;

Words words_of(const Readback& readback) {
    const std::span<const std::uint32_t> words = readback.as<std::uint32_t>();
    return {words.begin(), words.end()};
}

class RenderGraph : public GpuTest {
protected:
    PassId add_tripling(const std::string& name, BufferId from, BufferId to, std::uint32_t count) {
        return graph.add_pass(name).reads(from).writes(to).run([=, pipeline = triple](const Recorder& pass) {
            pass.dispatch(pipeline, MultiplyArguments{pass.address(from), pass.address(to)}, {count, 1, 1});
        });
    }

    Graph graph{device};
    gpu::Pipeline triple = multiply_by(device, 3);
};

TEST_F(RenderGraph, UploadsComputesAndReadsBackInAnyDeclaredOrder) {
    const BufferId middle = graph.create_buffer("middle", 12);
    const BufferId last = graph.create_buffer("last", 12);
    const Readback result = graph.read_back(last, {4, 8});
    add_tripling("second", middle, last, 3);
    add_tripling("first", graph.upload("input", Words{1, 2, 3}), middle, 3);
    EXPECT_FALSE(result.is_ready());
    EXPECT_THAT([&] { words_of(result); }, throws_error("submitted"));
    graph.submit();
    EXPECT_THAT(words_of(result), ElementsAre(18, 27));
    EXPECT_TRUE(result.is_ready());
}

TEST_F(RenderGraph, ImportedResourcesKeepTheirContentsFromFrameToFrame) {
    const gpu::Buffer buffer(device, {"kept", 16});
    const gpu::Image image(device, {"picture", {3, 2}});
    const Words texels{1, 2, 3, 4, 5, 6};
    const std::array whole{ByteRange{0, 16}};
    std::memcpy(graph.upload(graph.import(buffer), whole).data(), texels.data(), 16);
    std::memcpy(graph.upload(graph.import(image)).data(), texels.data(), 24);
    EXPECT_EQ(graph.import(buffer), graph.import(buffer));
    graph.submit();

    const std::array ends{ByteRange{12, 4}, ByteRange{0, 4}};
    std::memcpy(graph.upload(graph.import(buffer), ends).data(), &texels[4], 8);
    const Readback words = graph.read_back(graph.import(buffer), whole[0]);
    const Readback before = graph.read_back(graph.import(image));
    graph.clear(graph.import(image), {1, 0, 0, 1});
    const Readback after = graph.read_back(graph.import(image));
    graph.submit();
    EXPECT_THAT(words_of(words), ElementsAre(6, 2, 3, 5));
    EXPECT_EQ(words_of(before), texels);
    EXPECT_EQ(words_of(after), Words(6, 0xFF0000FF));
}

TEST_F(RenderGraph, TransientsShareMemoryAndGiveItBackWhenIdle) {
    constexpr std::uint64_t size = 4U << 20U;
    const std::uint64_t before = device.allocated_bytes();
    for (int frame = 0; frame < 4; ++frame) {
        BufferId link = graph.upload("start", Words{1});
        for (int step = 0; step < 10; ++step) {
            const BufferId next = graph.create_buffer("link", size);
            add_tripling("step", std::exchange(link, next), next, 1);
        }
        const Readback result = graph.read_back(link, {0, 4});
        graph.submit();
        EXPECT_THAT(words_of(result), ElementsAre(59049));
        EXPECT_LT(device.allocated_bytes() - before, 3 * size);
    }
    const auto bytes_after = [&](int idle_frames) {
        for (int frame = 0; frame < idle_frames; ++frame) {
            graph.submit();
        }
        device.wait_idle();
        return device.allocated_bytes() - before;
    };
    EXPECT_LT(bytes_after(20), size / 4); // staging memory stays for longer
    EXPECT_EQ(bytes_after(4200), 0);
}

TEST_F(RenderGraph, ManyFramesInFlightEachKeepTheirOwnData) {
    std::vector<Readback> results;
    for (std::uint32_t frame = 0; frame < 100; ++frame) {
        const BufferId released = graph.import(gpu::Buffer(device, {"released at once", 1024}));
        add_tripling("triple", graph.upload("input", Words(256, frame)), released, 256);
        results.push_back(graph.read_back(released, {0, 1024}));
        graph.submit();
    }
    for (std::uint32_t frame = 0; frame < results.size(); ++frame) {
        ASSERT_EQ(words_of(results[frame]), Words(256, 3 * frame));
    }
}

TEST_F(RenderGraph, HooksSurroundRecordingAndSkipDroppedPasses) {
    std::vector<std::string> calls;
    gpu::Ticket ticket = 0;
    const auto add = [&](const std::string& name) {
        const Pass pass = graph.add_pass(name);
        pass.before_recording([&, name] { calls.push_back("before " + name); })
            .after_submission([&, name](gpu::Ticket given) {
                calls.push_back("after " + name);
                ticket = given;
            })
            .run([&, name](const Recorder&) { calls.push_back(name); });
        return pass;
    };
    const Pass second = add("b").keep();
    add("dropped");
    second.after(add("a").id());
    const Submission submission = graph.submit();
    EXPECT_THAT(calls, ElementsAre("before a", "before b", "a", "b", "after a", "after b"));
    EXPECT_EQ(ticket, submission.ticket);
}

TEST_F(RenderGraph, UndeclaredUseIsAnErrorThatLeavesTheGraphUsable) {
    const BufferId secret = graph.upload("secret", Words{1});
    graph.add_pass("snoop").keep().run([=](const Recorder& pass) { std::ignore = pass.address(secret); });
    EXPECT_THAT([&] { graph.submit(); }, throws_error("'snoop'", "'secret'", "declaring"));

    const gpu::Image image(device, {"canvas"});
    const ImageId canvas = graph.import(image);
    graph.clear(canvas, vec4(1));
    graph.add_pass("scribble").reads(canvas).keep().run([=](const Recorder& pass) {
        std::ignore = pass.storage(canvas);
    });
    EXPECT_THAT([&] { graph.submit(); }, throws_error("'scribble'", "'canvas'", "writes()"));

    graph.clear(graph.import(image), vec4(0));
    const Readback result = graph.read_back(graph.import(image));
    graph.submit();
    EXPECT_THAT(words_of(result), ElementsAre(0));
}

TEST_F(RenderGraph, MistakesInADeclarationAreRefused) {
    const BufferId stale = graph.create_buffer("stale", 4);
    graph.submit();
    const BufferId small = graph.create_buffer("small", 4);
    const ImageId image = graph.create_image({"both"});
    EXPECT_THAT([&] { graph.fill(stale, 0); }, throws_error("another frame"));
    EXPECT_THAT([&] { std::ignore = graph.read_back(small, {4, 4}); }, throws_error("'small'", "holds 4"));
    EXPECT_THAT([&] { graph.add_pass("greedy").reads(image).writes(image); },
                throws_error("'greedy'", "'both'", "modifies()"));
    graph.discard();
    graph.add_pass("hopeful").reads(graph.import(gpu::Buffer(device, {"new", 4}))).keep();
    EXPECT_THAT([&] { graph.submit(); }, throws_error("'hopeful'", "'new'"));
}

TEST_F(RenderGraph, AnIdFromAnotherGraphIsRefused) {
    Graph other(device);
    const BufferId foreign = other.create_buffer("foreign", 4);
    std::ignore = graph.create_buffer("own", 4);
    EXPECT_THAT([&] { graph.fill(foreign, 0); }, throws_error("another frame"));
}

TEST_F(RenderGraph, TimesEachPassThatRuns) {
    const gpu::Buffer output(device, {"output", 4096});
    const BufferId input = graph.upload("input", Words(1024, 1));
    add_tripling("dropped", input, graph.create_buffer("unread", 4096), 1024);
    add_tripling("triple", input, graph.import(output), 1024);
    const std::vector<PassTime> times = graph.submit(true).pass_times();
    ASSERT_EQ(times.size(), 2);
    EXPECT_EQ(times[0].name, "upload input");
    EXPECT_EQ(times[1].name, "triple");
    EXPECT_GT(times[1].milliseconds, 0);
}

TEST_F(RenderGraph, DumpsItselfAsGraphviz) {
    const BufferId input = graph.upload("the \"input\"", Words{1});
    add_tripling("dropped", input, graph.create_buffer("unread", 4), 1);
    add_tripling("kept", input, graph.import(gpu::Buffer(device, {"output", 4})), 1);
    EXPECT_THAT(graph.to_graphviz(),
                AllOf(testing::StartsWith("digraph"), HasSubstr(R"(r0 [label="the \"input\"")"),
                      HasSubstr(R"("dropped", shape=box, style=dashed)"),
                      HasSubstr(R"("kept", shape=box, style=filled)"), HasSubstr("r0 -> p2"),
                      HasSubstr("p2 -> r2")));
}

} // namespace
} // namespace tessera::test
