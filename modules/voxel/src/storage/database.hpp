#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <initializer_list>
#include <memory>
#include <span>
#include <string_view>
#include <variant>

struct sqlite3;
struct sqlite3_stmt;

namespace tessera::voxel {

/// An SQLite file that this object alone has open. Errors name the file. One thread may use it at a time.
class Database {
public:
    using Value = std::variant<std::int64_t, std::string_view, std::span<const std::byte>>;

    /// Its text and bytes last until the visitor returns.
    class Row {
    public:
        explicit Row(sqlite3_stmt* statement) : statement_(statement) {}
        [[nodiscard]] std::int64_t number(int column) const;
        [[nodiscard]] std::string text(int column) const;
        [[nodiscard]] std::span<const std::byte> bytes(int column) const;

    private:
        sqlite3_stmt* statement_;
    };

    explicit Database(std::filesystem::path path);

    /// Runs one statement, with `values` for its question marks.
    void run(std::string_view sql, std::initializer_list<Value> values = {},
             const std::function<void(const Row&)>& visit = {});
    [[nodiscard]] std::int64_t number(std::string_view sql);
    /// All of `work` is on the disk when this returns, and none of it if this throws.
    void transaction(const std::function<void()>& work);

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

private:
    void check(int result) const;

    std::filesystem::path path_;
    std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
};

} // namespace tessera::voxel
