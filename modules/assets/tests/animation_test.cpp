#include "fixtures.hpp"

#include <glm/gtc/quaternion.hpp>

namespace tessera::test {
namespace {

using enum Animation::Property;
using testing::ElementsAre;

/// A channel with keys at 1 and 3 seconds, sampled for a model of one node and three weights.
ModelPose sampled(Animation::Property property, Interpolation interpolation, std::vector<float> values,
                  float seconds) {
    ModelPose pose{std::vector<Pose>(1), {7, 7, 7}};
    sample({.timelines = {{1, 3}}, .channels = {{0, property, interpolation, 0, 1, std::move(values)}}},
           seconds, pose);
    return pose;
}

vec3 at_angle(float degrees) {
    return {std::cos(glm::radians(degrees)), std::sin(glm::radians(degrees)), 0};
}

TEST(Animation, HoldsTheNearestKeyOutsideItsRange) {
    const std::vector<float> keys{1, 0, 0, 5, 0, 0};
    for (const auto& [seconds, stepped, mixed] :
         {std::tuple(-1.0F, 1, 1), {1.0F, 1, 1}, {2.5F, 1, 4}, {3.0F, 5, 5}, {INFINITY, 5, 5}, {NAN, 1, 1}}) {
        EXPECT_EQ(sampled(position, Interpolation::step, keys, seconds).nodes[0].position.x, stepped);
        EXPECT_EQ(sampled(scale, Interpolation::linear, keys, seconds).nodes[0].scale.x, mixed);
    }
}

TEST(Animation, TurnsAtAnEvenSpeedOnTheShortPath) {
    const float sine = std::sqrt(0.75F); // 120 degrees about Z
    for (const float sign : {1.0F, -1.0F}) {
        const ModelPose pose =
            sampled(rotation, Interpolation::linear, {0, 0, 0, 1, 0, 0, sign * sine, sign / 2}, 1.5F);
        EXPECT_TRUE(near(pose.nodes[0].rotation * vec3(1, 0, 0), at_angle(30)));
    }
}

TEST(Animation, CubicKeysReproduceCubics) {
    // t^3 and -t, with unused outer tangents.
    const std::vector<float> keys{99, 99, 1, -1, 3, -1, 27, -1, 27, -3, 99, 99};
    EXPECT_THAT(sampled(weights, Interpolation::cubic, keys, 1.5F).weights, ElementsAre(7, 3.375, -1.5));
    EXPECT_THAT(sampled(weights, Interpolation::cubic, keys, 4).weights, ElementsAre(7, 27, -3));

    std::vector<float> turn(24);
    turn[7] = turn[18] = 1; // half a turn about Z
    EXPECT_TRUE(near(sampled(rotation, Interpolation::cubic, turn, 2).nodes[0].rotation * vec3(1, 0, 0),
                     at_angle(90)));
}

TEST(Animation, BlendsEveryPartOfAPose) {
    ModelPose pose{{{}}, {0}};
    blend(pose, {{{{4, 0, 0}, -glm::angleAxis(glm::radians(160.0F), vec3(0, 0, 1)), vec3(5)}}, {2}}, 0.25F);
    EXPECT_EQ(pose.nodes[0].position.x, 1);
    EXPECT_TRUE(near(pose.nodes[0].rotation * vec3(1, 0, 0), at_angle(40)));
    EXPECT_EQ(pose.nodes[0].scale, vec3(2));
    EXPECT_EQ(pose.weights[0], 0.5F);
}

TEST(Animation, RefusesWhatDoesNotFit) {
    EXPECT_THAT([] { sampled(position, Interpolation::cubic, std::vector<float>(6), 0); },
                throws_error("does not fit"));
    EXPECT_THAT([] { sampled(weights, Interpolation::step, std::vector<float>(6), 0); },
                throws_error("does not fit"));
    ModelPose pose;
    EXPECT_THAT([&] { blend(pose, {.weights = {1}}, 1); }, throws_error("same model"));
}

} // namespace
} // namespace tessera::test
