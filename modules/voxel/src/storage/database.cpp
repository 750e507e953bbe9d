#include "storage/database.hpp"

#include "tessera/core/error.hpp"
#include "tessera/core/text.hpp"

#include <fmt/format.h>
#include <sqlite3.h>

namespace tessera::voxel {
namespace {

// SQLite takes a null pointer for NULL, so empty values must not have one.
struct Bind {
    sqlite3_stmt* statement;
    int index;

    int operator()(std::int64_t number) const { return sqlite3_bind_int64(statement, index, number); }
    int operator()(std::string_view text) const {
        return sqlite3_bind_text64(statement, index, text.empty() ? "" : text.data(), text.size(), nullptr,
                                   SQLITE_UTF8);
    }
    int operator()(std::span<const std::byte> bytes) const {
        return sqlite3_bind_blob64(statement, index, bytes.data(), bytes.size(), nullptr);
    }
};

} // namespace

std::int64_t Database::Row::number(int column) const {
    return sqlite3_column_int64(statement_, column);
}

std::string Database::Row::text(int column) const {
    return std::string(as_text(bytes(column)));
}

std::span<const std::byte> Database::Row::bytes(int column) const {
    const auto* data = static_cast<const std::byte*>(sqlite3_column_blob(statement_, column));
    return {data, static_cast<std::size_t>(sqlite3_column_bytes(statement_, column))};
}

Database::Database(std::filesystem::path path) : path_(std::move(path)), connection_(nullptr, sqlite3_close) {
    if (const auto status = std::filesystem::status(path_); exists(status) && !is_regular_file(status)) {
        throw Error(fmt::format("{}: a world must be a regular file", path_.string()));
    }
    sqlite3* connection = nullptr;
    // An absolute path is never taken for a URI or for ":memory:".
    const int result = sqlite3_open_v2(std::filesystem::absolute(path_).c_str(), &connection,
                                       SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, nullptr);
    connection_.reset(connection);
    check(result);
    // Worlds get passed around, so nothing in the file may run.
    check(sqlite3_db_config(connection, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, nullptr));
    check(sqlite3_db_config(connection, SQLITE_DBCONFIG_ENABLE_VIEW, 0, nullptr));
    run("PRAGMA locking_mode = EXCLUSIVE");
    run("PRAGMA synchronous = FULL");
    transaction([] {}); // takes the lock, which is then kept
}

void Database::run(std::string_view sql, std::initializer_list<Value> values,
                   const std::function<void(const Row&)>& visit) {
    sqlite3_stmt* statement = nullptr;
    check(
        sqlite3_prepare_v2(connection_.get(), sql.data(), static_cast<int>(sql.size()), &statement, nullptr));
    const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> owner(statement, sqlite3_finalize);
    for (int index = 0; const Value& value : values) {
        check(std::visit(Bind{statement, ++index}, value));
    }
    int result = sqlite3_step(statement);
    for (; result == SQLITE_ROW; result = sqlite3_step(statement)) {
        if (visit) {
            visit(Row(statement));
        }
    }
    check(result == SQLITE_DONE ? SQLITE_OK : result);
}

std::int64_t Database::number(std::string_view sql) {
    std::int64_t value = 0;
    run(sql, {}, [&](const Row& row) { value = row.number(0); });
    return value;
}

void Database::transaction(const std::function<void()>& work) {
    run("BEGIN EXCLUSIVE");
    try {
        work();
        run("COMMIT");
    } catch (...) {
        // After some errors SQLite has rolled back already, and this fails to no harm.
        sqlite3_exec(connection_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
        throw;
    }
}

void Database::check(int result) const {
    if (result == SQLITE_OK) {
        return;
    }
    std::string cause = sqlite3_errmsg(connection_.get());
    if (result == SQLITE_BUSY) {
        cause = "this world is open in another process";
    } else if (result == SQLITE_NOTADB) {
        cause = "this is not a Tessera world";
    } else if (result == SQLITE_FULL) {
        cause = "the disk is full";
    } else if (const int number = sqlite3_system_errno(connection_.get());
               number != 0 && (result == SQLITE_IOERR || result == SQLITE_CANTOPEN)) {
        cause += ": " + std::generic_category().message(number);
    }
    throw Error(fmt::format("{}: {}", path_.string(), cause));
}

} // namespace tessera::voxel
