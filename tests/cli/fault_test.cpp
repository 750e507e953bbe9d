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

class Faults : public Command, public testing::WithParamInterface<Fault> {
protected:
    /// The validation layers would rightly object to commands that vanish.
    [[nodiscard]] Outcome run_failing(int call, const std::string& arguments) const {
        return run(arguments, fmt::format("TESSERA_VALIDATION=0 LD_PRELOAD='{}' TESSERA_TEST_FAULT='{} {}'",
                                          TESSERA_FAILING_DRIVER, GetParam().kind, call));
    }
};

TEST_P(Faults, GiveAClearErrorAndNeverAWrongPicture) {
    const std::string command = "render cube.obj --size 32x32 --samples 2 --depth out.npy -o out.png";
    succeed(command);
    const std::string expected = contents("out.png") + contents("out.npy");
    int call = 0;
    for (;; call += GetParam().step) {
        folder.write("out.png", "old");
        const Outcome outcome = run_failing(call, command);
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

TEST_F(Recovery, ABatchGoesOnWithANewDevice) {
    std::string jobs;
    for (int index = 0; index < 6; ++index) {
        jobs += fmt::format(R"({{"input": "cube.obj", "output": "{}.png", "exposure": {}}})"
                            "\n",
                            index, index % 2);
    }
    folder.write("jobs.jsonl", jobs);
    const Outcome outcome =
        run("batch jobs.jsonl --size 32x32 --samples 4",
            fmt::format("LD_PRELOAD='{}' TESSERA_TEST_FAULT='lost 14'", TESSERA_FAILING_DRIVER));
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
