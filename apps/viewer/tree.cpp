#include "panels.hpp"

#include <fmt/format.h>
#include <imgui.h>

#include <algorithm>
#include <ranges>

namespace tessera::viewer {
namespace {

std::string label_of(const EntityRegistry& registry, Entity entity) {
    if (const auto* name = registry.try_get<Name>(entity); name != nullptr && !name->value.empty()) {
        return name->value;
    }
    const char* kind = registry.all_of<MeshRenderer>(entity) ? "Mesh"
                       : registry.all_of<Light>(entity)      ? "Light"
                       : registry.all_of<Camera>(entity)     ? "Camera"
                                                             : "Node";
    return fmt::format("{} {}", kind, entt::to_entity(entity));
}

} // namespace

void Tree::draw(Viewer& viewer) {
    Scene& scene = viewer.app().scene();
    if (viewer.root() == entt::null) {
        return;
    }
    if (std::exchange(root_, viewer.root()) != viewer.root()) {
        open_ = {root_};
    }
    const bool reveals = std::exchange(revealed_, viewer.selection()) != viewer.selection();
    for (Entity above = revealed_; reveals && above != entt::null && above != root_;) {
        above = scene.transform(above).parent();
        open_.insert(above);
    }

    const std::vector<Row> rows = list_rows(scene, root_);
    const float row_height = ImGui::GetTextLineHeightWithSpacing();
    if (const auto row = std::ranges::find(rows, revealed_, &Row::entity); reveals && row != rows.end()) {
        ImGui::SetScrollY(static_cast<float>(row - rows.begin()) * row_height - ImGui::GetWindowHeight() / 2);
    }
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(rows.size()), row_height);
    while (clipper.Step()) {
        for (int index = clipper.DisplayStart; index < clipper.DisplayEnd; ++index) {
            draw_row(viewer, rows[index]);
        }
    }
}

std::vector<Tree::Row> Tree::list_rows(Scene& scene, Entity root) const {
    std::vector<Row> rows;
    for (std::vector<Row> waiting{{root}}; !waiting.empty();) {
        const Row row = rows.emplace_back(waiting.back());
        waiting.pop_back();
        if (open_.contains(row.entity)) {
            const std::span<const Entity> children = scene.transform(row.entity).children();
            for (const Entity child : std::views::reverse(children)) {
                waiting.push_back({child, row.depth + 1});
            }
        }
    }
    return rows;
}

void Tree::draw_row(Viewer& viewer, const Row& row) {
    Scene& scene = viewer.app().scene();
    ImGuiTreeNodeFlags flags = ImGuiTreeNodeFlags_NoTreePushOnOpen | ImGuiTreeNodeFlags_OpenOnArrow |
                               ImGuiTreeNodeFlags_SpanFullWidth;
    flags |= scene.transform(row.entity).children().empty() ? ImGuiTreeNodeFlags_Leaf : 0;
    flags |= row.entity == viewer.selection() ? ImGuiTreeNodeFlags_Selected : 0;

    ImGui::PushID(static_cast<int>(entt::to_entity(row.entity)));
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() +
                         static_cast<float>(row.depth) * ImGui::GetStyle().IndentSpacing);
    ImGui::SetNextItemOpen(open_.contains(row.entity));
    ImGui::TreeNodeEx("row", flags, "%s", label_of(scene.registry(), row.entity).c_str());
    if (ImGui::IsItemToggledOpen()) {
        if (open_.erase(row.entity) == 0) {
            open_.insert(row.entity);
        }
    } else if (ImGui::IsItemClicked()) {
        revealed_ = row.entity;
        viewer.select(row.entity);
    }
    ImGui::PopID();
}

} // namespace tessera::viewer
