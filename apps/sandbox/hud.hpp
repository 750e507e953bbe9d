#pragma once

#include <tessera/app/app.hpp>
#include <tessera/voxel/queries.hpp>

namespace tessera::sandbox {

struct Hotbar {
    std::array<voxel::BlockId, 9> blocks{};
    int selected = 0;

    [[nodiscard]] voxel::BlockId& held() { return blocks[selected]; }
};

/// What is drawn over the world.
class Hud {
public:
    /// Both must outlive it.
    Hud(App& app, const voxel::BlockRegistry& blocks) : app_(app), blocks_(blocks) {}

    void draw_crosshair();
    /// Around the face that a new block would go on.
    void draw_outline(const voxel::RayHit& hit, const Viewpoint& viewpoint);
    void draw_hotbar(const Hotbar& hotbar);
    /// `anchor` is the point of the window, from (0, 0) to (1, 1), that the same point of the panel goes to.
    void draw_panel(std::string_view text, vec2 anchor);

private:
    /// Pixels to a point of the layout, which is 720 points high.
    [[nodiscard]] float unit() const;
    void draw_cube(voxel::BlockId block, vec2 center, float edge);

    App& app_;
    const voxel::BlockRegistry& blocks_;
    std::map<std::uint16_t, Ref<Texture>> textures_;
};

} // namespace tessera::sandbox
