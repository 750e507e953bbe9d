// Running out of GPU memory and losing the device, at every stage of the work.

#include "command.hpp"

#include <fmt/format.h>

namespace tessera::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

struct Fault {
    const char* kind;
    const char* message;
    int step; ///< between the calls at which it is made to begin
};

/// The validation layers would rightly object to commands that vanish.
std::string failing(std::string_view kind, int call) {
    return fmt::format("TESSERA_VALIDATION=0 LD_PRELOAD='{}' TESSERA_TEST_FAULT='{} {}'",
                       TESSERA_FAILING_DRIVER, kind, call);
}

class Faults : public Command, public testing::WithParamInterface<Fault> {};

TEST_P(Faults, GiveAClearErrorAndNeverAWrongPicture) {
    const std::string command = "render cube.obj --size 32x32 --samples 2 --depth out.npy -o out.png";
    succeed(command);
    const std::string expected = contents("out.png") + contents("out.npy");
    int call = 0;
    for (;; call += GetParam().step) {
        folder.write("out.png", "old");
        const Outcome outcome = run(command, failing(GetParam().kind, call));
        if (outcome.status == 0) {
            break;
        }
        ASSERT_EQ(outcome.status, 1) << call;
        ASSERT_THAT(outcome.messages, ElementsAre(HasSubstr(GetParam().message))) << call;
        ASSERT_EQ(contents("out.png"), "old") << call;
    }
    EXPECT_GT(call, GetParam().step);
    EXPECT_TRUE(contents("out.png") + contents("out.npy") == expected);
}

using Recovery = Command;

TEST_F(Recovery, AfterOneFailedAllocationThePictureIsRightOrRefused) {
    const std::string command = "render cube.obj --size 16x16 --samples 1 --turntable 2 -o out.png";
    succeed(command);
    const std::string expected = contents("out_000.png") + contents("out_001.png");
    std::set<int> statuses;
    for (int call = 0; call < 24; ++call) {
        const Outcome outcome = run(command, failing("once", call));
        statuses.insert(outcome.status);
        EXPECT_THAT(outcome.messages, testing::Each(HasSubstr("out of GPU memory"))) << call;
        ASSERT_TRUE(contents("out_000.png") + contents("out_001.png") == expected) << call;
    }
    EXPECT_THAT(statuses, ElementsAre(0, 1));
}

TEST_F(Recovery, ABatchGoesOnWithANewDevice) {
    std::string jobs;
    for (int index = 0; index < 6; ++index) {
        jobs += fmt::format(R"({{"input": "cube.obj", "output": "{}.png", "exposure": {}}})"
                            "\n",
                            index, index % 2);
    }
    folder.write("jobs.jsonl", jobs);
    const Outcome outcome = run("batch jobs.jsonl --size 32x32 --samples 4", failing("lost", 14));
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.messages,
                ElementsAre(HasSubstr("the device was lost"), HasSubstr("1 of 6 jobs failed")));
    EXPECT_TRUE(contents("0.png") == contents("4.png"));
}

INSTANTIATE_TEST_SUITE_P(Device, Faults,
                         testing::Values(Fault{"memory", "out of GPU memory", 1},
                                         Fault{"buffer", "out of GPU memory", 3},
                                         Fault{"lost", "the device was lost", 1},
                                         Fault{"silent", "the device was lost", 1}),
                         [](const auto& test) { return test.param.kind; });

} // namespace
} // namespace tessera::test
