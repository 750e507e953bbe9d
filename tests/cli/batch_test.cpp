#include "command.hpp"

#include <fmt/format.h>

namespace tessera::test {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using testing::AllOf;
using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::UnorderedElementsAre;

class Batch : public Command {
protected:
    /// Views of the cube, to out/0.png and so on.
    void write_jobs(int count) const {
        std::string text;
        for (int index = 0; index < count; ++index) {
            text += json{{"input", "cube.obj"},
                         {"output", fmt::format("out/{}.png", index)},
                         {"eye", {index % 7, 2, 5}},
                         {"size", "16x16"},
                         {"samples", 1}}
                        .dump() +
                    "\n";
        }
        folder.write("jobs.jsonl", text);
    }
};

TEST_F(Batch, AJobGivesTheSameBytesAsRender) {
    folder.write("small.obj", cube_obj(0.5));
    folder.write("work/jobs.jsonl", R"(
        {"input": "../cube.obj", "output": "a.png", "size": "32x24", "eye": [3, 2, 4], "depth": "a.npy"}
        {"input": "../cube.obj", "output": "b.png", "size": [32, 24], "eye": "-3,1,4", "depth": "b.npy", "fov": 60}
        {"input": "../small.obj", "output": "deep/er/c.jpg", "env": "../sky.exr", "no-shadows": true, "samples": 2.0}
        {"input": "../cube.obj", "output": "d.exr", "turntable": 2, "no_lod": false, "time": null})");
    const Outcome outcome = succeed("batch work/jobs.jsonl --size 20x20");
    EXPECT_THAT(outcome.column("status"), ElementsAre("ok", "ok", "ok", "ok"));
    EXPECT_THAT(outcome.column("job"), ElementsAre(2, 3, 4, 5));
    succeed("render cube.obj -o a.png --size 32x24 --eye 3,2,4 --depth a.npy");
    succeed("render cube.obj -o b.png --size 32x24 --eye -3,1,4 --depth b.npy --fov 60");
    succeed("render small.obj -o c.jpg --size 20x20 --env sky.exr --no-shadows --samples 2");
    succeed("render cube.obj -o d.exr --size 20x20 --turntable 2");
    EXPECT_EQ(files("work").size(), 8);
    for (const fs::path file : files("work")) {
        EXPECT_TRUE(file == "jobs.jsonl" || contents("work" / file) == contents(file.filename())) << file;
    }
}

TEST_F(Batch, TheCameraThatItReportsGivesTheSameView) {
    folder.write("jobs.jsonl", R"({"input": "cube.obj", "depth": "a.exr", "size": "40x30", "turntable": 3})");
    const json view = json_of("batch jobs.jsonl").at("views").at(2);
    EXPECT_EQ(view.at("depth"), "a_002.exr");
    folder.write("jobs.jsonl", json{{"input", "cube.obj"},
                                    {"depth", "b.exr"},
                                    {"size", "40x30"},
                                    {"pose", view.at("pose")},
                                    {"intrinsics", view.at("intrinsics")}}
                                   .dump());
    succeed("batch - < jobs.jsonl");
    const Image depth = load_image(folder.path() / "b.exr");
    EXPECT_GT(center_of(depth).r, 1);
    EXPECT_EQ(count_different(depth, load_image(folder.path() / "a_002.exr"), 0.01F), 0);
}

TEST_F(Batch, AnUntidyFileGivesTheSameResultAsACleanOne) {
    folder.write("modèles/Cube é.OBJ", cube_obj(1));
    folder.write(
        "TÂCHES.JSONL",
        "\xEF\xBB\xBF{\t\"input\":\t\"modèles\\\\Cube é.OBJ\", \"output\": \"é.PNG\"}\r\n\t\r\n\r\n");
    EXPECT_EQ(run("batch TÂCHES.JSONL --size 64x48", "LC_ALL=C").status, 0);
    EXPECT_EQ(load_image(folder.path() / "é.PNG").bytes, picture("cube.obj").bytes);
    folder.write("wide.jsonl", std::string("\xFF\xFE{\0}\0", 6));
    expect_refusal(1, "batch wide.jsonl", "UTF-8");
}

TEST_F(Batch, ABadJobIsReportedAndTheRestGoOn) {
    const std::vector<std::pair<std::string, std::string>> jobs{
        {R"({"input": "cube.obj", "output": "a.png"})", ""},
        {R"({"input": "cube.obj", "output": "b.png", "intrinsics": [1e-20, 1e-20, 0, 0], "eye": [0, 0, 5]})",
         "field of view"},
        {R"({"input": "cube.obj", "output": "./a.png", "fov": 10})", "job 1 writes"},
        {R"({"input": "lost\u001b[2J\u009b.glb", "output": "c.png"})", "lost"},
        {R"({"input": "cube.obj", )", "jobs.jsonl:5: expected a JSON object"},
        {std::string(20'000, '[') + std::string(20'000, ']'), "expected a JSON object"},
        {R"({"input": "cube.obj", "output": "d.png", "colour": 1})", "colour"},
        {R"({"input": "cube.obj", "output": "e.png", "size": 5})", "size: expected"},
        {R"({"input": "cube.obj", "output": "f.png", "camera": 3})", "camera"},
        {R"({"input": "cube.obj"})", "output is required"},
        {R"({"output": "g.png"})", "input is required"},
        {R"({"input": "cube.obj", "output": "cube.obj/h.png"})", "folder"},
        {R"({"input": "cube.obj", "output": "sky.exr", "env": "sky.exr"})", "reads this file"},
        {R"({"input": "cube.obj", "output": "z.png"})", ""}};
    std::string text;
    for (const auto& [line, error] : jobs) {
        text += line + "\n";
    }
    folder.write("jobs.jsonl", text);
    const Outcome outcome = run("batch jobs.jsonl --size 16x16");
    EXPECT_EQ(outcome.status, 1);
    ASSERT_EQ(outcome.out.size(), jobs.size());
    for (std::size_t index = 0; index < jobs.size(); ++index) {
        const json line = json::parse(outcome.out[index]);
        EXPECT_EQ(line.at("status"), jobs[index].second.empty() ? "ok" : "error") << outcome.out[index];
        EXPECT_THAT(line.value("error", ""), HasSubstr(jobs[index].second));
    }
    EXPECT_THAT(files(), UnorderedElementsAre("cube.obj", "sky.exr", "jobs.jsonl", "a.png", "z.png"));
    EXPECT_TRUE(contents("a.png") == contents("z.png"));
    const auto harmless = Each(Not(testing::AnyOf(HasSubstr("\x1b"), HasSubstr("\xC2\x9B"))));
    EXPECT_THAT(outcome.out, harmless);
    EXPECT_THAT(outcome.messages, harmless);
}

TEST_F(Batch, AModelIsLoadedOnceForAllItsJobs) {
    folder.write("bare.obj", "mtllib lost.mtl\n" + cube_obj(1));
    std::string text;
    for (int index = 0; index < 12; ++index) {
        text += json{{"input", index % 2 == 0 ? "bare.obj" : "cube.obj"},
                     {"output", fmt::format("{}.png", index)}}
                    .dump() +
                "\n";
    }
    folder.write("jobs.jsonl", text);
    EXPECT_THAT(run("batch jobs.jsonl --size 8x8 --samples 1").messages, ElementsAre(HasSubstr("lost.mtl")));
}

TEST_F(Batch, CtrlCStopsCleanlyAndResumeDoesTheRest) {
    // The pipe fills long before the jobs end, so the run cannot finish before the signal.
    constexpr int count = 6000;
    write_jobs(count);
    const Outcome stopped = shell("mkfifo lines; tessera batch jobs.jsonl > lines & "
                                  "{ read -r first; kill -INT $!; echo \"$first\"; cat; } < lines; wait $!");
    EXPECT_EQ(stopped.status, 130);
    EXPECT_THAT(stopped.messages, ElementsAre(HasSubstr("--resume")));
    EXPECT_LT(stopped.out.size(), count);
    EXPECT_EQ(files("out").size(), stopped.out.size());

    folder.write("out/0.png", "left alone");
    folder.write("out/1.png", "");
    const std::vector<json> statuses = succeed("batch jobs.jsonl --resume").column("status");
    EXPECT_EQ(std::ranges::count(statuses, "skipped"), stopped.out.size() - 1);
    EXPECT_EQ(files("out").size(), count);
    EXPECT_EQ(contents("out/0.png"), "left alone");
    EXPECT_TRUE(contents("out/1.png") == contents("out/5993.png"));
}

TEST_F(Batch, ResumeRedoesAChangedModelAndOnlyTheMissingViewsOfATurntable) {
    folder.write("jobs.jsonl", R"({"input": "cube.obj", "ids": "t.npy", "size": "8x8", "turntable": 3})");
    succeed("batch jobs.jsonl");
    folder.write("t_001.npy", "left alone");
    fs::remove(folder.path() / "t_002.npy");
    EXPECT_EQ(json_of("batch jobs.jsonl --resume").at("status"), "ok");
    EXPECT_EQ(json_of("batch jobs.jsonl --resume").at("status"), "skipped");
    EXPECT_EQ(contents("t_001.npy"), "left alone");
    fs::last_write_time(folder.path() / "cube.obj", fs::file_time_type::clock::now() + std::chrono::hours(1));
    EXPECT_EQ(json_of("batch jobs.jsonl --resume").at("status"), "ok");
    EXPECT_NE(contents("t_001.npy"), "left alone");
}

TEST_F(Batch, AClosedPipeStopsTheRunAndLeavesOnlyWholeFiles) {
    write_jobs(6000);
    const Outcome outcome = shell("{ tessera batch jobs.jsonl; echo $? > status; } | head -n 1");
    EXPECT_EQ(contents("status"), "1\n");
    EXPECT_THAT(outcome.messages, ElementsAre(HasSubstr("standard output")));
    EXPECT_THAT(files("out"), Each(testing::EndsWith(".png")));
}

TEST_F(Batch, ATerminalGetsAProgressBar) {
    write_jobs(2);
    EXPECT_THAT(shell("script -qec 'tessera batch jobs.jsonl > lines' /dev/null < /dev/null").out,
                Contains(HasSubstr("####] 2/2")));
    EXPECT_EQ(lines_of(folder.path() / "lines").size(), 2);
}

TEST_F(Batch, ShardsUnderGnuParallelDoEachJobOnce) {
    if (shell("command -v parallel").status != 0) {
        GTEST_SKIP() << "GNU parallel is not installed";
    }
    write_jobs(7);
    succeed("batch jobs.jsonl");
    fs::rename(folder.path() / "out", folder.path() / "whole");
    for (const std::string parts : {"0 1 2", "1 2 3"}) {
        const Outcome outcome =
            shell("PARALLEL_HOME=. parallel -j 3 tessera batch jobs.jsonl --shard {}/3 ::: " + parts);
        EXPECT_EQ(outcome.status, 0);
        EXPECT_THAT(outcome.column("job"), UnorderedElementsAre(1, 2, 3, 4, 5, 6, 7));
        for (const std::string& file : files("whole")) {
            EXPECT_TRUE(contents("out/" + file) == contents("whole/" + file)) << file;
        }
    }
}

TEST_F(Batch, AFolderGetsThumbnailsAndAContactSheet) {
    for (const char* name : {"a.obj", "deep/er/B.OBJ", "<i>&\"#é.obj", "twin.obj", ".hidden/c.obj"}) {
        folder.write(fs::path("in") / name, cube_obj(1));
    }
    folder.write("in/bad.glb", "glTF");
    folder.write("in/notes.json", "{}");
    save_image(row_of({red}), folder.path() / "in/a.png");
    folder.write("in/twin.tmx", R"(<map width="1" height="1" tilewidth="1" tileheight="1">
        <tileset firstgid="1" tilewidth="1" tileheight="1"><image source="a.png"/></tileset>
        <layer width="1" height="1"><data encoding="csv">1</data></layer></map>)");
    fs::create_directory_symlink("..", folder.path() / "in/deep/loop");

    EXPECT_EQ(run("batch in -o out --samples 1").status, 1);
    EXPECT_THAT(files("out"), UnorderedElementsAre("index.html", "a.png", "deep/er/B.png", "<i>&\"#é.png",
                                                   "twin.obj.png", "twin.tmx.png"));
    EXPECT_EQ(load_image(folder.path() / "out/a.png").size, uvec2(256));
    EXPECT_EQ(center_of(load_image(folder.path() / "out/twin.tmx.png")), red);
    EXPECT_THAT(contents("out/index.html"),
                AllOf(HasSubstr(R"(src="deep/er/B.png")"), HasSubstr("<p>in/bad.glb"), Not(HasSubstr("<i>")),
                      HasSubstr(R"(src="%3Ci%3E%26%22%23%C3%A9.png")"),
                      HasSubstr("&#60;i&#62;&#38;&#34;#é.obj")));

    // Shards write one page, and thumbnails beside the models replace no texture.
    EXPECT_EQ(run("batch in -o in --size 8x8 --shard 0/2").status, 1);
    const std::string page = contents("in/index.html");
    succeed("batch in -o in --size 8x8 --shard 1/2");
    EXPECT_EQ(contents("in/index.html"), page);
    EXPECT_THAT(page, AllOf(HasSubstr("a.obj.png"), HasSubstr("twin.tmx.png")));
    EXPECT_EQ(load_image(folder.path() / "in/a.png").size, uvec2(1));
}

TEST_F(Batch, WrongUsageIsRefusedBeforeAnyWork) {
    write_jobs(2);
    fs::create_directory(folder.path() / "empty");
    expect_refusal(2, "batch .", "--output");
    expect_refusal(2, "batch jobs.jsonl -o out", "--output");
    for (const std::string shard : {"3/2", "0/0", "1", "-1/2"}) {
        expect_refusal(2, "batch jobs.jsonl --shard=" + shard, "--shard");
    }
    expect_refusal(1, "batch absent.jsonl", "absent.jsonl");
    expect_refusal(1, "batch empty -o out", "no model");
    expect_refusal(1, "batch jobs.jsonl --device 99", "device 99");
}

} // namespace
} // namespace tessera::test
