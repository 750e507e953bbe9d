#include "storage/codec.hpp"
#include "storage/database.hpp"
#include "support/voxels.hpp"
#include "tessera/core/file.hpp"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#include <zstd.h>

#include <csignal>
#include <thread>

namespace tessera::test {
namespace {

using namespace voxel;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

class SavedWorlds : public testing::Test {
protected:
    [[nodiscard]] WorldDesc desc() {
        WorldDesc result = flat_world(path);
        result.log = [this](Severity, std::string_view message) { messages.emplace_back(message); };
        return result;
    }
    [[nodiscard]] std::vector<std::byte> bytes() const {
        const MappedFile file(path);
        return {file.bytes().begin(), file.bytes().end()};
    }
    void expect_refusal(const WorldDesc& opening, const std::string& cause) {
        const std::vector<std::byte> before = bytes();
        EXPECT_THAT([&] { const World world(opening); }, throws_error(path.string(), cause));
        EXPECT_TRUE(bytes() == before);
    }

    TemporaryFolder folder;
    std::filesystem::path path = folder.path() / "mon été.world";
    std::vector<std::string> messages;
};

/// Runs until it is killed, in a process of its own, and sends numbers back.
class Child {
public:
    using Send = std::function<void(int)>;

    explicit Child(const std::function<void(const Send&)>& body) {
        EXPECT_EQ(pipe(ends_.data()), 0);
        id_ = fork();
        if (id_ == 0) {
            body([&](int number) { std::ignore = write(ends_[1], &number, sizeof number); });
            _exit(0);
        }
        close(ends_[1]);
    }
    ~Child() {
        kill();
        waitpid(id_, nullptr, 0);
        close(ends_[0]);
    }
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;

    void kill() const { ::kill(id_, SIGKILL); }
    [[nodiscard]] std::optional<int> receive() const {
        int number = 0;
        return read(ends_[0], &number, sizeof number) == sizeof number ? std::optional(number) : std::nullopt;
    }

private:
    std::array<int, 2> ends_{};
    pid_t id_ = 0;
};

TEST_F(SavedWorlds, OpenWithTheirEditsSeedAndProperties) {
    const Box area{ivec3(-40), ivec3(44)};
    Region expected(ivec3(0));
    {
        WorldDesc first = desc();
        first.seed = UINT64_MAX;
        World world(first);
        Dice dice(2);
        for (int edit = 0; edit < 50; ++edit) {
            dice.edit(world);
        }
        world.set_property("player's \"name\"; --", "'); DROP TABLE chunks; --");
        expected = world.copy(area);
    }
    const World world(desc());
    EXPECT_TRUE(world.copy(area) == expected);
    EXPECT_EQ(world.seed(), UINT64_MAX);
    EXPECT_EQ(world.property("player's \"name\"; --"), "'); DROP TABLE chunks; --");
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
    EXPECT_THAT(messages, testing::IsEmpty());
}

TEST_F(SavedWorlds, OfFormatVersionOneOpenAsTheManualDescribesThem) {
    std::vector<std::uint16_t> payload(6 + 32 * 32 * 32);
    std::ranges::copy(std::array<std::uint16_t, 6>{0xFFFF, 0xFFFF, 2, 0, 3, 0},
                      payload.begin()); // chunk (-1, 2, 3)
    payload[6 + (4 * 32 + 5) * 32 + 6] = 1;
    std::vector<std::byte> frame(1024);
    frame.resize(ZSTD_compress(frame.data(), frame.size(), payload.data(), 2 * payload.size(), 1));
    {
        Database database(path);
        for (const char* sql :
             {"PRAGMA application_id = 0x54535657", "PRAGMA user_version = 1",
              "CREATE TABLE world AS SELECT -2 AS seed, 'flat' AS generator, 1 AS generator_version",
              "CREATE TABLE blocks (id, name, look, light, solid, clear)",
              "INSERT INTO blocks VALUES (0, 'air', 2, 0, 0, 1), (1, 'lamp', 0, 15, 1, 0)",
              "CREATE TABLE properties AS SELECT 'hour' AS name, '7' AS value"}) {
            database.run(sql);
        }
        database.run("CREATE TABLE chunks AS SELECT -1 AS x, 2 AS y, 3 AS z, ? AS data", {std::span(frame)});
    }
    const World world(desc());
    EXPECT_EQ(world.get({-32 + 6, 64 + 4, 96 + 5}), lamp);
    EXPECT_EQ(world.seed(), UINT64_MAX - 1);
    EXPECT_EQ(world.property("hour"), "7");
}

TEST_F(SavedWorlds, KnowBlocksByNameAndKeepThoseThatTheGameLacks) {
    World(desc()).fill({{0, 0, 0}, {2, 1, 1}}, candle);
    {
        WorldDesc other{.generator = {"flat"}, .file = path};
        const BlockId gold = other.blocks.add({"gold"});
        World world(other);
        EXPECT_EQ(world.blocks()[world.get({0, 0, 0})].name, "candle");
        EXPECT_EQ(world.blocks()[world.get({0, 0, 0})].light, 7);
        world.set({1, 0, 0}, gold);
    }
    const World world(desc());
    EXPECT_EQ(world.get({0, 0, 0}), candle);
    EXPECT_EQ(world.blocks()[world.get({1, 0, 0})].name, "gold");
}

TEST_F(SavedWorlds, AreSavedWithoutBeingAsked) {
    {
        const Child child([&](const Child::Send& send) {
            WorldDesc quick = desc();
            quick.save_interval = std::chrono::milliseconds(1);
            World world(quick);
            const auto created = std::filesystem::last_write_time(path);
            std::this_thread::sleep_for(std::chrono::milliseconds(20));
            world.set({1, 2, 3}, clay);
            while (std::filesystem::last_write_time(path) == created) {
                std::this_thread::yield();
            }
            world.save(); // has nothing left to write, but waits for the save that is under way
            send(1);
            pause();
        });
        ASSERT_TRUE(child.receive());
    }
    EXPECT_EQ(World(desc()).get({1, 2, 3}), clay);
}

TEST_F(SavedWorlds, KeepEveryConfirmedEditWhenKilledAtAnyMoment) {
    // Step n sets one block in each of three chunks.
    const auto place = [](int step, int which) {
        return ivec3(step % 32 + 64 * which, step / 1024, step / 32 % 32);
    };
    Dice dice(9);
    int steps = 0;
    for (int round = 0; round < 200; ++round) {
        int confirmed = steps;
        {
            const Child child([&](const Child::Send& send) {
                World world(desc());
                for (int step = steps;; ++step) {
                    send(step);
                    world.as_one_step([&] {
                        std::ranges::for_each(std::array{0, 1, 2},
                                              [&](int which) { world.set(place(step, which), clay); });
                    });
                    world.save();
                }
            });
            for (int left = 1 + round % 2; left > 0; --left) { // every other round outlasts a whole save
                confirmed = child.receive().value();
            }
            std::this_thread::sleep_for(std::chrono::microseconds(dice.roll(0, 12'000)));
            child.kill();
            while (const std::optional<int> next = child.receive()) {
                confirmed = *next;
            }
        }
        const World world(desc());
        for (steps = 0; world.get(place(steps, 0)) == clay; ++steps) {
            ASSERT_TRUE(world.get(place(steps, 1)) == clay && world.get(place(steps, 2)) == clay);
        }
        ASSERT_GE(steps, confirmed);
        ASSERT_EQ(world.get(place(steps, 2)), air);
    }
    EXPECT_GE(steps, 100);
    EXPECT_THAT(messages, testing::IsEmpty());
}

TEST_F(SavedWorlds, ReportAndKeepADamagedChunk) {
    World(desc()).fill({{31, 0, 0}, {33, 1, 1}}, clay);
    std::vector<std::byte> damaged;
    {
        Database database(path);
        database.run("SELECT data FROM chunks WHERE x = 1", {}, [&](const Database::Row& row) {
            damaged.assign(row.bytes(0).begin(), row.bytes(0).end());
        });
        damaged.back() ^= std::byte{1};
        database.run("UPDATE chunks SET data = ? WHERE x = 1", {std::span(damaged)});
    }
    {
        World world(desc());
        EXPECT_EQ(world.get({31, 0, 0}), clay);
        EXPECT_EQ(world.get({32, 0, 0}), air);
        world.set({40, 0, 0}, glass);
    }
    EXPECT_EQ(World(desc()).get({40, 0, 0}), glass);
    EXPECT_THAT(messages, ElementsAre(AllOf(HasSubstr(path.string()), HasSubstr("chunk (1, 0, 0) is damaged"),
                                            HasSubstr("checksum"))));
    std::vector<std::byte> kept;
    Database(path).run("SELECT data FROM damaged_chunks", {}, [&](const Database::Row& row) {
        kept.assign(row.bytes(0).begin(), row.bytes(0).end());
    });
    EXPECT_TRUE(kept == damaged);
}

TEST(ChunkCodec, RefusesBytesThatDoNotBelong) {
    const std::array<BlockId, 3> ids{0, 1, 2};
    const std::vector<std::byte> bytes = encode_chunk({1, 2, 3}, BlockChunk(2), ids);
    keep_fixture("a.chunk", {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    EXPECT_EQ(decode_chunk({1, 2, 3}, bytes, ids), BlockChunk(2));
    EXPECT_THAT([&] { std::ignore = decode_chunk({1, 2, 4}, bytes, ids); }, throws_error("somewhere else"));
    EXPECT_THAT([&] { std::ignore = decode_chunk({1, 2, 3}, bytes, std::span(ids).first(2)); },
                throws_error("no name"));
    EXPECT_THAT([&] { std::ignore = decode_chunk({1, 2, 3}, {}, ids); }, throws_error("too short"));
}

TEST_F(SavedWorlds, AreRefusedWhileAnotherProcessHasThem) {
    const Child child([&](const Child::Send& send) {
        const World world(desc());
        send(1);
        pause();
    });
    ASSERT_TRUE(child.receive());
    expect_refusal(desc(), "open in another process");
}

TEST_F(SavedWorlds, AreRefusedUnchangedIfTheyDoNotFit) {
    World(desc()).set({0, 0, 0}, clay);
    WorldDesc other = desc();
    other.seed = 4;
    expect_refusal(other, "has seed 0, not 4");
    other = desc();
    other.generator.version = 2;
    expect_refusal(other, "version 1 of the generator 'flat'");
    Database(path).run("PRAGMA user_version = 2");
    expect_refusal(desc(), "newer Tessera");
    Database(path).run("PRAGMA application_id = 0");
    expect_refusal(desc(), "not a Tessera world");
    folder.write(path.filename(), "A letter that someone would rather keep.");
    expect_refusal(desc(), "not a Tessera world");
    EXPECT_THAT([&] { const World world(flat_world(folder.path())); }, throws_error("regular file"));
    EXPECT_THAT([&] { const World world(flat_world(folder.path() / "missing/a.world")); },
                throws_error("missing/a.world", "No such file"));
}

/// Makes writes fail, as a full disk does, beyond a size of file.
class FileSizeLimit {
public:
    explicit FileSizeLimit(rlim_t bytes) : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
        getrlimit(RLIMIT_FSIZE, &before_);
        const rlimit limit{bytes, before_.rlim_max};
        setrlimit(RLIMIT_FSIZE, &limit);
    }
    ~FileSizeLimit() {
        setrlimit(RLIMIT_FSIZE, &before_);
        std::signal(SIGXFSZ, handler_);
    }
    FileSizeLimit(const FileSizeLimit&) = delete;
    FileSizeLimit& operator=(const FileSizeLimit&) = delete;

private:
    void (*handler_)(int);
    rlimit before_{};
};

TEST_F(SavedWorlds, ReportAFullDiskAndLoseNothing) {
    Region noise({64, 32, 64});
    Dice dice(4);
    for_each_cell({ivec3(0), noise.size()}, [&](ivec3 cell) { noise[cell] = dice.block(); });
    const Box area{{0, 0, 0}, noise.size()};
    World(desc()).set({0, 0, 0}, lamp);
    {
        const FileSizeLimit limit(std::filesystem::file_size(path));
        World(desc()).paste(noise, area.min);
    }
    EXPECT_THAT(messages, testing::Contains(
                              AllOf(HasSubstr(path.string()), HasSubstr("cannot save"), HasSubstr("lost"))));
    {
        World world(desc());
        EXPECT_EQ(world.get({0, 0, 0}), lamp);
        EXPECT_EQ(world.get({40, 0, 40}), air);
        const FileSizeLimit limit(std::filesystem::file_size(path));
        world.paste(noise, area.min);
        EXPECT_THAT([&] { world.save(); }, throws_error(path.string()));
    } // the limit goes first, so the world's last save has room
    EXPECT_TRUE(World(desc()).copy(area) == noise);
}

} // namespace
} // namespace tessera::test
