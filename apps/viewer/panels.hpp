#pragma once

#include "viewer.hpp"

#include <unordered_set>

/// The contents of the side bar. Each draws into the current ImGui window.
namespace tessera::viewer {

/// The scene's entities, of which only the rows on the screen are drawn.
class Tree {
public:
    void draw(Viewer& viewer);

private:
    struct Row {
        Entity entity = entt::null;
        int depth = 0;
    };

    [[nodiscard]] std::vector<Row> list_rows(Scene& scene, Entity root) const;
    void draw_row(Viewer& viewer, const Row& row);

    std::unordered_set<Entity> open_;
    Entity root_ = entt::null;
    Entity revealed_ = entt::null; ///< the selection, once the tree has scrolled to it
};

/// The selection's transform, material and light.
void draw_inspector(Viewer& viewer);
void draw_settings(Viewer& viewer);
void draw_statistics(Viewer& viewer);

// Widgets, which return whether they changed the value.
bool edit_color(const char* label, vec3& linear);
bool edit_light(Light& light);
bool choose(const char* label, std::size_t& index, const std::vector<std::string>& names);

/// Chooses one of a model's animations or variants, or none, which is called `none`.
bool choose_optional(const char* label, std::optional<std::uint32_t>& index, const char* none,
                     std::vector<std::string> names);

} // namespace tessera::viewer
