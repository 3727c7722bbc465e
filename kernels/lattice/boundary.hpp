#pragma once

#include "kernels/lattice/material.hpp"

namespace motes::lattice {

/// Computes a cell's blocked steps, boundary normals and refracting steps from its eight neighbors. Light is reflected
/// before it enters a mirror, so a wall one cell thick is leak-free and reflects on both sides.
struct ClassifyBoundaries {
    static constexpr const char* name = "lattice.classify_boundaries";

    MaterialGridView materials;

    MOTES_HOST_DEVICE void operator()(int x, int y) const {
        const int cell = materials.get_index(x, y);
        Classification result;
        const bool may_be_boundary = !materials.get_traits(cell).is_wall && !is_far_from_surfaces(x, y);
        // Orthogonal neighbors come first, because light in this cell meets their surfaces.
        for (int order = 0; order < 8 && may_be_boundary; ++order) {
            const int octant = order < 4 ? 2 * order : 2 * order - 7;
            classify_neighbor(x, y, NeighborOffset::from_octant(octant),
                              static_cast<Angle>((octant + 4) * (full_turn / 8)), result);
        }
        materials.blocked_steps[cell] = static_cast<std::uint8_t>(result.blocked_steps);
        materials.refracting_steps[cell] = static_cast<std::uint8_t>(result.refracting_steps);
        materials.boundary_material_id[cell] = result.material_id;
        materials.boundary_normals[cell] = result.normals;
    }

private:
    struct Classification {
        int blocked_steps = 0;
        int refracting_steps = 0;
        std::uint8_t material_id = 0;
        bool has_mirror = false;
        int normal_count = 0;
        BoundaryNormals normals{};
    };

    /// Fast path for the common case: the cell is not at the edge, and has no wall or glass in its 3 x 3 neighborhood.
    MOTES_HOST_DEVICE bool is_far_from_surfaces(int x, int y) const {
        if (!materials.get_cell_bounds().expand(-1).contains(x, y)) {
            return false;
        }
        for (int row = y - 1; row <= y + 1; ++row) {
            for (int column = x - 1; column <= x + 1; ++column) {
                if (const MaterialTraits& traits = materials.get_traits(materials.get_index(column, row));
                    traits.is_wall || traits.is_glass) {
                    return false;
                }
            }
        }
        return true;
    }

    MOTES_HOST_DEVICE std::uint8_t get_material_id(int x, int y) const {
        const int cell = materials.find_index(x, y);
        return cell == MaterialGridView::outside_index ? std::uint8_t{} : materials.material_ids[cell];
    }

    /// `back_angle` points from the neighbor to this cell.
    MOTES_HOST_DEVICE void classify_neighbor(int x, int y, NeighborOffset step, Angle back_angle,
                                             Classification& result) const {
        const int neighbor = materials.find_index(x + step.x, y + step.y);
        const bool is_diagonal = step.x != 0 && step.y != 0;
        if (neighbor == MaterialGridView::outside_index) {
            if (materials.edges == Edges::mirror) {
                result.blocked_steps |= step.get_bit();
                if (!is_diagonal) {
                    add_mirror(0, back_angle, back_angle, result);
                }
            }
        } else if (materials.get_traits(neighbor).is_mirror) {
            result.blocked_steps |= step.get_bit();
            add_mirror(materials.material_ids[neighbor], materials.angle[neighbor], back_angle, result);
        } else if (is_diagonal && materials.traits[get_material_id(x + step.x, y)].is_wall &&
                   materials.traits[get_material_id(x, y + step.y)].is_wall &&
                   !materials.get_traits(neighbor).is_wall) {
            result.blocked_steps |= step.get_bit();
            result.material_id = result.has_mirror ? result.material_id : get_material_id(x + step.x, y);
        } else if (const int cell = materials.get_index(x, y);
                   materials.material_ids[cell] != materials.material_ids[neighbor] &&
                   (materials.get_traits(cell).is_glass || materials.get_traits(neighbor).is_glass)) {
            result.refracting_steps |= step.get_bit();
        }
    }

    MOTES_HOST_DEVICE static void add_mirror(std::uint8_t material_id, Angle axis, Angle back_angle,
                                             Classification& result) {
        if (!result.has_mirror) {
            // This fallback normal applies if no neighbor faces this cell, as beyond the end of a thin line.
            result.normals = {back_angle, back_angle};
            result.has_mirror = true;
            result.material_id = material_id;
        }
        const auto normal =
            static_cast<Angle>(get_angle_difference(axis, back_angle) > full_turn / 4 ? axis + full_turn / 2 : axis);
        if (get_angle_difference(normal, back_angle) > full_turn * 3 / 16) {
            return;
        }
        if (result.normal_count == 0) {
            result.normals = {normal, normal};
            result.normal_count = 1;
        } else if (result.normal_count == 1 && get_angle_difference(normal, result.normals[0]) > full_turn / 6) {
            result.normals[1] = normal;
            result.normal_count = 2;
        }
    }
};

} // namespace motes::lattice
