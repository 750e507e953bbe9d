#include "storage/world_file.hpp"

#include "storage/codec.hpp"
#include "tessera/core/error.hpp"

#include <fmt/format.h>

namespace tessera::voxel {
namespace {

using Row = Database::Row;

constexpr std::int64_t application_id = 0x54535657; // "TSVW"
constexpr std::int64_t format_version = 1;

constexpr std::array schema{
    "CREATE TABLE world (seed INTEGER NOT NULL, generator TEXT NOT NULL, generator_version INTEGER NOT NULL)",
    "CREATE TABLE blocks (id INTEGER PRIMARY KEY, name TEXT NOT NULL, look INTEGER NOT NULL, "
    "light INTEGER NOT NULL, solid INTEGER NOT NULL, clear INTEGER NOT NULL)",
    "CREATE TABLE chunks (x INTEGER, y INTEGER, z INTEGER, data BLOB NOT NULL, PRIMARY KEY (x, y, z))",
    "CREATE TABLE damaged_chunks (x INTEGER, y INTEGER, z INTEGER, data BLOB)",
    "CREATE TABLE properties (name TEXT PRIMARY KEY, value TEXT NOT NULL)"};

ivec3 position_of(const ChunkKey& key) {
    return key.corner() >> chunk_shift;
}

} // namespace

WorldFile::WorldFile(WorldDesc& desc) : database_(desc.file), log_(desc.log) {
    if (database_.number("PRAGMA application_id") == 0 &&
        database_.number("SELECT count(*) FROM sqlite_schema") == 0) {
        database_.transaction([&] { create(desc); });
    }
    check_origin(desc);
    read_blocks(desc.blocks);
}

void WorldFile::refuse(std::string_view cause) const {
    throw Error(fmt::format("{}: {}", database_.path().string(), cause));
}

void WorldFile::create(const WorldDesc& desc) {
    database_.run(fmt::format("PRAGMA application_id = {}", application_id));
    database_.run(fmt::format("PRAGMA user_version = {}", format_version));
    for (const char* table : schema) {
        database_.run(table);
    }
    database_.run("INSERT INTO world VALUES (?, ?, ?)", {static_cast<std::int64_t>(desc.seed.value_or(0)),
                                                         desc.generator.name, desc.generator.version});
}

void WorldFile::check_origin(WorldDesc& desc) {
    if (database_.number("PRAGMA application_id") != application_id) {
        refuse("this is not a Tessera world");
    }
    if (const std::int64_t version = database_.number("PRAGMA user_version"); version != format_version) {
        refuse(fmt::format(
            "this world has format version {}, and needs a newer Tessera; this one reads version {}", version,
            format_version));
    }
    if (database_.number("SELECT count(*) FROM world") != 1) {
        refuse("the world's seed and generator are missing");
    }
    database_.run("SELECT seed, generator, generator_version FROM world", {}, [&](const Row& row) {
        const auto seed = static_cast<std::uint64_t>(row.number(0));
        if (desc.seed.value_or(seed) != seed) {
            refuse(fmt::format("this world has seed {}, not {}", seed, *desc.seed));
        }
        if (row.text(1) != desc.generator.name || row.number(2) != desc.generator.version) {
            refuse(fmt::format(
                "this world was made by version {} of the generator '{}', not by version {} of '{}'",
                row.number(2), row.text(1), desc.generator.version, desc.generator.name));
        }
        desc.seed = seed;
    });
}

void WorldFile::read_blocks(BlockRegistry& registry) {
    database_.run("SELECT id, name, look, light, solid, clear FROM blocks ORDER BY id", {},
                  [&](const Row& row) {
                      const std::string name = row.text(1);
                      const auto within = [&](int column, std::int64_t most) {
                          return row.number(column) >= 0 && row.number(column) <= most;
                      };
                      if (row.number(0) != std::ssize(ids_) || name.empty() || !within(0, max_blocks - 1) ||
                          !within(2, static_cast<int>(Look::transparent)) || !within(3, max_light)) {
                          refuse(fmt::format("block {} of the world's table is damaged", ids_.size()));
                      }
                      ids_.push_back(registry.find_or_add({.name = name,
                                                           .look = static_cast<Look>(row.number(2)),
                                                           .light = static_cast<std::uint8_t>(row.number(3)),
                                                           .solid = row.number(4) != 0,
                                                           .clear = row.number(5) != 0}));
                  });
}

std::vector<ChunkKey> WorldFile::list_chunks() {
    const std::scoped_lock lock(mutex_);
    const Box all = world_box.coarsened(chunk_shift);
    std::vector<ChunkKey> keys;
    database_.run(
        "SELECT x, y, z FROM chunks WHERE x >= ? AND x < ? AND y >= ? AND y < ? AND z >= ? AND z < ?",
        {all.min.x, all.max.x, all.min.y, all.max.y, all.min.z, all.max.z}, [&](const Row& row) {
            keys.push_back(ChunkKey::of(ivec3(row.number(0), row.number(1), row.number(2)) * chunk_side));
        });
    return keys;
}

Properties WorldFile::read_properties() {
    const std::scoped_lock lock(mutex_);
    Properties properties;
    database_.run("SELECT name, value FROM properties", {},
                  [&](const Row& row) { properties[row.text(0)] = row.text(1); });
    return properties;
}

std::optional<BlockChunk> WorldFile::read(const ChunkKey& key) {
    const std::scoped_lock lock(mutex_);
    const ivec3 at = position_of(key);
    std::optional<BlockChunk> chunk;
    try {
        database_.run("SELECT data FROM chunks WHERE x = ? AND y = ? AND z = ?", {at.x, at.y, at.z},
                      [&](const Row& row) { chunk = decode_chunk(at, row.bytes(0), ids_); });
    } catch (const Error& error) {
        if (damaged_.insert(key).second) {
            log_(Severity::warning, fmt::format("{}: chunk ({}, {}, {}) is damaged ({}). It stays in the "
                                                "file, and generated terrain takes its place",
                                                database_.path().string(), at.x, at.y, at.z, error.what()));
        }
    }
    return chunk;
}

void WorldFile::write(const Unsaved& unsaved, std::span<const Block> blocks) {
    // Only this function changes `ids_`, and saves never overlap, so compressing needs no lock.
    std::vector<BlockId> ids = ids_;
    std::vector<BlockId> file_ids;
    for (std::size_t id = 0; id < blocks.size(); ++id) {
        file_ids.push_back(static_cast<BlockId>(std::ranges::find(ids, id) - ids.begin()));
        if (file_ids.back() == ids.size()) {
            ids.push_back(static_cast<BlockId>(id));
        }
    }
    std::map<ChunkKey, std::vector<std::byte>> encoded;
    for (const auto& [key, chunk] : unsaved.chunks) {
        encoded[key] = encode_chunk(position_of(key), chunk->blocks(), file_ids);
    }

    const std::scoped_lock lock(mutex_);
    database_.transaction([&] {
        for (auto number = std::ssize(ids_); number < std::ssize(ids); ++number) {
            const Block& block = blocks[ids[number]];
            database_.run(
                "INSERT INTO blocks VALUES (?, ?, ?, ?, ?, ?)",
                {number, block.name, static_cast<int>(block.look), block.light, block.solid, block.clear});
        }
        for (const auto& [key, bytes] : encoded) {
            const ivec3 at = position_of(key);
            if (damaged_.contains(key)) {
                database_.run("INSERT INTO damaged_chunks SELECT x, y, z, data FROM chunks WHERE x = ? AND y "
                              "= ? AND z = ?",
                              {at.x, at.y, at.z});
            }
            database_.run("INSERT OR REPLACE INTO chunks VALUES (?, ?, ?, ?)",
                          {at.x, at.y, at.z, std::span(bytes)});
        }
        for (const auto& [name, value] : unsaved.properties) {
            database_.run("INSERT OR REPLACE INTO properties VALUES (?, ?)", {name, value});
        }
    });
    ids_ = std::move(ids);
    std::erase_if(damaged_, [&](const ChunkKey& key) { return encoded.contains(key); });
}

} // namespace tessera::voxel
