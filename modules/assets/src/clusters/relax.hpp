#pragma once

#include "clusters/patch.hpp"

namespace tessera {

/// Collapsing edges leaves triangles of very uneven size, and the largest decides the error. This evens them
/// out where the surface is smooth: vertices slide to others of the patch, and edges turn.
class Relaxer {
public:
    /// The patch must outlive this.
    explicit Relaxer(const Patch& patch);

    /// As many triangles, joined at the same seams and borders. They are judged by a model of a smooth
    /// surface, so measure whether they really are closer to the patch.
    [[nodiscard]] std::vector<std::uint32_t> relax(std::span<const std::uint32_t> indices);

private:
    using List = std::vector<std::uint32_t>;

    bool slide(std::uint32_t place);
    bool turn_edge(std::uint32_t corner);
    [[nodiscard]] bool can_slide(const List& fan, std::uint32_t goal) const;
    [[nodiscard]] std::uint32_t neighbour_at(std::uint32_t vertex, std::uint32_t place) const;
    [[nodiscard]] std::uint32_t find_edge(std::uint32_t from, std::uint32_t to) const;
    [[nodiscard]] float edge_cost(std::uint32_t from, std::uint32_t to) const;
    [[nodiscard]] bool faces_outwards(std::uint32_t a, std::uint32_t b, std::uint32_t c) const;
    [[nodiscard]] std::uint32_t place_of(std::uint32_t corner) const { return places_[indices_[corner]]; }
    void set_corner(std::uint32_t corner, std::uint32_t vertex);

    const Patch* patch_;
    List places_;                  ///< for each vertex, the first at its position
    std::vector<vec3> normals_;    ///< by place
    std::vector<List> neighbours_; ///< by vertex, in the patch
    List indices_;
    std::vector<List> fans_; ///< by place: the corners of `indices_` that are there
};

} // namespace tessera
