#include "keys.hpp"

#include "tessera/core/error.hpp"
#include "tessera/core/file.hpp"
#include "tessera/core/text.hpp"

#include <fmt/format.h>

#include <sstream>

namespace tessera {
namespace {

template <typename T>
T read(std::istream& line, std::string_view what) {
    T value{};
    if (!(line >> value)) {
        throw Error(fmt::format("expected {}", what));
    }
    return value;
}

template <typename Enum>
Enum read_name(std::istream& line, std::optional<Enum> (*find)(std::string_view), std::string_view kind) {
    const auto name = read<std::string>(line, fmt::format("the name of the {}", kind));
    if (const std::optional<Enum> value = find(name)) {
        return *value;
    }
    throw Error(fmt::format("no {} is called {:?}", kind, name));
}

std::string read_rest(std::istream& line) {
    std::string rest;
    std::getline(line >> std::ws, rest, '\r');
    return rest;
}

class Parser {
public:
    void parse(std::istream& line) {
        const auto frame = read<std::int64_t>(line, "the number of a frame");
        if (frame < static_cast<std::int64_t>(frame_)) {
            throw Error("frames count from 0, and must be in order");
        }
        frame_ = frame;
        parse_action(read<std::string>(line, "an action"), line);
    }

    std::vector<ScriptedEvent> events;

private:
    void add(Event event) { events.push_back({frame_, std::move(event)}); }

    void parse_action(const std::string& action, std::istream& line) {
        if (action == "down" || action == "up" || action == "tap") {
            const Key key = read_name(line, app::key_named, "key");
            add(KeyEvent{key, action != "up"});
            if (action == "tap") {
                add(KeyEvent{key, false});
            }
        } else if (action == "move") {
            const vec2 position{read<float>(line, "x and y"), read<float>(line, "x and y")};
            add(MouseMoveEvent{position, position - mouse_.value_or(position)});
            mouse_ = position;
        } else if (action == "wheel") {
            add(WheelEvent{{0, read<float>(line, "a number of notches")}});
        } else if (action == "axis") {
            add(AxisEvent{read_name(line, app::axis_named, "axis"), read<float>(line, "a value")});
        } else if (action == "text") {
            for (const char32_t character : std::filesystem::path(read_rest(line)).u32string()) {
                add(TextEvent{character});
            }
        } else if (action == "drop") {
            add(DropEvent{{read_rest(line)}});
        } else {
            throw Error(fmt::format("{:?} is not down, up, tap, move, wheel, axis, text or drop", action));
        }
    }

    std::uint64_t frame_ = 0;
    std::optional<vec2> mouse_;
};

} // namespace

std::vector<ScriptedEvent> load_script(const std::filesystem::path& path) {
    const MappedFile file(path);
    std::istringstream lines{std::string(without_bom(as_text(file.bytes())))};
    Parser parser;
    int number = 1;
    for (std::string content; std::getline(lines, content); ++number) {
        std::istringstream line(content);
        line.imbue(std::locale::classic());
        try {
            if (!(line >> std::ws).eof() && line.peek() != '#') {
                parser.parse(line);
            }
        } catch (const std::runtime_error& error) {
            throw Error(fmt::format("{}:{}: {}", path.string(), number, error.what()));
        }
    }
    return std::move(parser.events);
}

} // namespace tessera
