#pragma once

#include "panels.hpp"

namespace tessera::viewer {

/// The bars round the picture, the notes over it, and the shortcuts.
class Interface {
public:
    Interface(Viewer& viewer, bool shows_panels)
        : viewer_(viewer), app_(viewer.app()), shows_panels_(shows_panels) {}

    void update();

private:
    void take_shortcuts();
    void draw_tool_bar();
    void draw_open_dialog();
    void draw_side_bar();
    void draw_timeline();
    void draw_notes();

    void save_picture();
    void copy_command();
    void tell(std::string note);

    Viewer& viewer_;
    App& app_;
    bool shows_panels_;
    bool asks_for_file_ = false;
    Tree tree_;
    std::string typed_path_;
    std::string note_;
    double note_until_ = 0; ///< in the application's time
};

} // namespace tessera::viewer
