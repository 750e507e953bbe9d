#include "planner.hpp"
#include "support/support.hpp"

namespace tessera::test {
namespace {

using namespace graph;
using testing::ElementsAre;

constexpr VkPipelineStageFlags2 compute = VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT;
constexpr VkAccessFlags2 read_access = VK_ACCESS_2_SHADER_READ_BIT;
constexpr VkAccessFlags2 write_access = VK_ACCESS_2_SHADER_WRITE_BIT;

enum Name : std::uint32_t { a, b, output, history };

const std::vector<ResourceNode> resources{{"a"},
                                          {"b"},
                                          {.name = "output", .imported = true},
                                          {.name = "history", .imported = true, .has_contents = true}};

Use reads(Name resource) {
    return {resource, {compute, read_access}};
}

Use writes(Name resource) {
    return {resource, {compute, write_access}};
}

Use modifies(Name resource) {
    return {resource, {compute, read_access | write_access}};
}

std::vector<std::string> order_of(const std::vector<PassNode>& passes) {
    std::vector<std::string> names;
    for (const std::uint32_t pass : schedule(passes, resources)) {
        names.emplace_back(passes[pass].name);
    }
    return names;
}

TEST(Schedule, IndependentPassesKeepTheirDeclaredOrder) {
    EXPECT_THAT(
        order_of({{"b", {writes(b)}}, {"a", {writes(a)}}, {"join", {reads(a), reads(b), writes(output)}}}),
        ElementsAre("b", "a", "join"));
}

TEST(Schedule, AReaderDeclaredFirstWaitsForAllWriters) {
    EXPECT_THAT(order_of({{"last", {reads(b), writes(output)}},
                          {"middle", {reads(a), writes(b)}},
                          {"first", {writes(a)}},
                          {"amend", {modifies(a)}}}),
                ElementsAre("first", "amend", "middle", "last"));
}

TEST(Schedule, AWriteWaitsForReadersOfTheOldContents) {
    EXPECT_THAT(order_of({{"read", {reads(history), reads(a), writes(output)}},
                          {"replace", {writes(history)}},
                          {"feed", {writes(a)}}}),
                ElementsAre("feed", "read", "replace"));
}

TEST(Schedule, PassesThatNothingNeedsAreDropped) {
    EXPECT_THAT(order_of({{"feed", {writes(a)}},
                          {"unread", {reads(a), reads(history), writes(b)}},
                          {"replace", {writes(history)}},
                          {.name = "kept", .keep = true}}),
                ElementsAre("replace", "kept"));
}

TEST(Schedule, AnExplicitEdgeOrdersAndKeeps) {
    EXPECT_THAT(
        order_of({{"second", {writes(output)}, {1}}, {"first"}, {"unused", {}, {3}}, {"also unused"}}),
        ElementsAre("first", "second"));
}

TEST(Schedule, ACycleNamesItsPassesAndNoOthers) {
    const std::vector<PassNode> passes{{"bystander", {reads(a), writes(output)}},
                                       {"hen", {reads(b), writes(a)}},
                                       {"egg", {reads(a), writes(b)}}};
    EXPECT_THAT([&] { order_of(passes); }, throws_error("cycle", "'hen'", "'egg'"));
    EXPECT_THAT([&] { order_of(passes); }, testing::Not(throws_error("bystander")));
    EXPECT_THAT([] { order_of({{"selfish", {writes(output)}, {0}}}); }, throws_error("cycle", "'selfish'"));
}

TEST(Schedule, ReadingWhatIsNeverWrittenNamesThePassAndTheResource) {
    EXPECT_THAT([] { order_of({{"blur", {reads(a), writes(output)}}}); }, throws_error("'blur'", "'a'"));
    EXPECT_THAT([] { order_of({{"add", {modifies(output)}}}); }, throws_error("'add'", "'output'"));
    EXPECT_THAT(order_of({{"add", {modifies(history)}}}), ElementsAre("add"));
}

TEST(TransferQueue, TakesOnlyTheFirstUploadToANewImportedResource) {
    const auto upload = [](Name resource) {
        return PassNode{.uses = {{resource, copy_destination}}, .keep = true, .is_upload = true};
    };
    const auto choose = [](const std::vector<PassNode>& passes) {
        return find_transfer_passes(passes, resources, schedule(passes, resources));
    };
    EXPECT_THAT(choose({upload(output), upload(output), upload(history), upload(a)}),
                ElementsAre(true, false, false, false));
    EXPECT_THAT(choose({{"clear", {writes(output)}}, upload(output)}), ElementsAre(false, false));
}

TEST(Barriers, AReadWaitsForTheWriteOnceForEachStage) {
    const Transition written = transition({}, writes(a));
    EXPECT_FALSE(written.barrier);
    const Transition read = transition(written.state, reads(a));
    ASSERT_TRUE(read.barrier);
    EXPECT_EQ(read.barrier->source_stages, compute);
    EXPECT_EQ(read.barrier->source_access, write_access);
    EXPECT_EQ(read.barrier->access, read_access);
    EXPECT_FALSE(transition(read.state, reads(a)).barrier);

    const Transition indirect = transition(read.state, {a, indirect_arguments});
    ASSERT_TRUE(indirect.barrier);
    EXPECT_TRUE(indirect.barrier->stages & VK_PIPELINE_STAGE_2_DRAW_INDIRECT_BIT);
    EXPECT_TRUE(indirect.barrier->access & VK_ACCESS_2_INDIRECT_COMMAND_READ_BIT);
}

TEST(Barriers, AWriteWaitsForTheLastWriteAndEveryReader) {
    gpu::SyncState state = transition({}, writes(a)).state;
    EXPECT_EQ(transition(state, writes(a)).barrier.value().source_access, write_access);
    state = transition(state, {a, indirect_arguments}).state;
    EXPECT_EQ(transition(state, writes(a)).barrier.value().source_stages,
              compute | VK_PIPELINE_STAGE_2_DRAW_INDIRECT_BIT);
}

TEST(Barriers, ALayoutChangeNeedsOneEvenBetweenReads) {
    const Use sampled{a, {compute, read_access, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL}};
    const Transition filled = transition({}, {a, copy_destination});
    EXPECT_EQ(filled.barrier.value().old_layout, VK_IMAGE_LAYOUT_UNDEFINED);
    EXPECT_EQ(filled.barrier.value().layout, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);

    const gpu::SyncState read = transition(filled.state, sampled).state;
    EXPECT_FALSE(transition(read, sampled).barrier);
    const Barrier to_copy = transition(read, {a, copy_source}).barrier.value();
    EXPECT_EQ(to_copy.source_stages, compute);
    EXPECT_EQ(to_copy.old_layout, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
    EXPECT_EQ(to_copy.layout, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
}

} // namespace
} // namespace tessera::test
