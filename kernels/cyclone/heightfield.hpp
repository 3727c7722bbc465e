#pragma once

#include "kernels/math/perspective_camera.hpp"

#include <cmath>

namespace motes::cyclone {

// The terrain is a square grid that covers the whole world.
inline constexpr int cells_per_side = 256;
inline constexpr int cell_count = cells_per_side * cells_per_side;
inline constexpr int vertices_per_side = cells_per_side + 1;
inline constexpr int vertex_count = vertices_per_side * vertices_per_side;
inline constexpr float cell_size = 0.5F;
inline constexpr float half_extent = cells_per_side * cell_size / 2; ///< x and z lie within +/- this value.

/// `Heightfield::max_height_grid` has one value per square block of this many cells per side.
inline constexpr int cells_per_block = 2;
inline constexpr int blocks_per_side = cells_per_side / cells_per_block;

struct Particle {
    Vec3 position;
    Vec3 velocity;
};

/// The plane of one triangle of the heightfield.
struct TrianglePlane {
    Vec3 corner;
    float slope_x;
    float slope_z;

    MOTES_HOST_DEVICE float get_height(float x, float z) const {
        return corner.y + (slope_x * (x - corner.x) + slope_z * (z - corner.z));
    }

    /// Returns `motion` without its component into the plane. Motion away from the plane is unchanged.
    MOTES_HOST_DEVICE Vec3 project_onto_plane(const Vec3& motion) const {
        const Vec3 normal(-slope_x, 1, -slope_z);
        return motion - normal * (min(dot(motion, normal), 0.0F) / dot(normal, normal));
    }
};

/// A non-owning view of the terrain mesh: a square grid of heights.
/// Each cell is split along the diagonal on which x + z is constant.
struct Heightfield {

    /// Particles rest this far above the mesh. The offset exceeds the rounding error.
    static constexpr float contact_offset = 1e-3F;

    static constexpr float aloft_clearance = 2;

    const float* heights;         ///< The layout is [z][x].
    const float* max_height_grid; ///< Holds the maximum height of each block and its eight neighbors.
    float max_height;

    MOTES_HOST_DEVICE static float clamp_coordinate(float value) { return min(max(value, -half_extent), half_extent); }
    MOTES_HOST_DEVICE static float get_vertex_coordinate(int vertex) {
        return static_cast<float>(vertex) * cell_size - half_extent;
    }
    MOTES_HOST_DEVICE static int get_cell_index(float coordinate) {
        const float scaled = clamp_coordinate(coordinate) * (1 / cell_size);
        const auto truncated = static_cast<int>(scaled);
        return min(truncated - (static_cast<float>(truncated) > scaled ? 1 : 0) + cells_per_side / 2,
                   cells_per_side - 1);
    }

    MOTES_HOST_DEVICE TrianglePlane get_plane(float x, float z) const {
        const int column = get_cell_index(x);
        const int row = get_cell_index(z);
        // The right angle of the triangle is the cell's first corner, or its last.
        const int corner_offset =
            (x - get_vertex_coordinate(column)) + (z - get_vertex_coordinate(row)) > cell_size ? 1 : 0;
        const int direction = 1 - 2 * corner_offset;
        const int corner = (row + corner_offset) * vertices_per_side + column + corner_offset;
        const float height = heights[corner];
        const float slope_scale = static_cast<float>(direction) * (1 / cell_size);
        return {{get_vertex_coordinate(column + corner_offset), height, get_vertex_coordinate(row + corner_offset)},
                (heights[corner + direction] - height) * slope_scale,
                (heights[corner + direction * vertices_per_side] - height) * slope_scale};
    }

    MOTES_HOST_DEVICE float get_height(float x, float z) const { return get_plane(x, z).get_height(x, z); }
    MOTES_HOST_DEVICE bool is_aloft(const Vec3& point) const {
        return point.y - get_height(point.x, point.z) > aloft_clearance;
    }

    MOTES_HOST_DEVICE float get_local_max_height(float x, float z) const {
        return max_height_grid[get_cell_index(z) / cells_per_block * blocks_per_side +
                               get_cell_index(x) / cells_per_block];
    }

    /// Clamps `position` to the world bounds, and zeroes the velocity along each clamped axis.
    MOTES_HOST_DEVICE static Particle clamp_to_bounds(const Vec3& position, const Vec3& velocity) {
        const float x = clamp_coordinate(position.x);
        const float z = clamp_coordinate(position.z);
        return {{x, position.y, z}, {x == position.x ? velocity.x : 0, velocity.y, z == position.z ? velocity.z : 0}};
    }

    /// Returns true only if a straight move stays above the ground; the test is conservative. `local_max_height` must
    /// be at least `get_local_max_height` at `from`.
    MOTES_HOST_DEVICE static bool is_path_clear(const Vec3& from, const Vec3& to, float local_max_height) {
        const float horizontal_distance = max(std::abs(to.x - from.x), std::abs(to.z - from.z));
        return min(cells_per_block * cell_size - horizontal_distance,
                   min(from.y, to.y) - (local_max_height + 2 * contact_offset)) > 0;
    }

    MOTES_HOST_DEVICE Vec3 clamp_above_ground(const Vec3& point) const {
        const float x = clamp_coordinate(point.x);
        const float z = clamp_coordinate(point.z);
        return {x, max(point.y, get_height(x, z) + contact_offset), z};
    }

    /// The fast path of `resolve_swept_contacts`, which tests only the end point. The result is valid if the move is
    /// too short or too level to cross a ridge, and the function returns whether it is. The code is branchless, so that
    /// the CPU loop vectorizes.
    MOTES_HOST_DEVICE bool resolve_shallow_contact(const Vec3& from, float local_max_height, Vec3& position,
                                                   Vec3& velocity) const {
        constexpr float max_climb = 0.15F;
        const TrianglePlane plane = get_plane(position.x, position.z);
        const float depth = max(plane.get_height(position.x, position.z) + contact_offset - position.y, 0.0F);
        const float horizontal_distance = std::abs(position.x - from.x) + std::abs(position.z - from.z);
        const float climb = max(depth, horizontal_distance * (std::abs(plane.slope_x) + std::abs(plane.slope_z)));
        const float level_margin = min(cells_per_block * cell_size - horizontal_distance,
                                       min(from.y, position.y) - (local_max_height - max_climb));

        const Vec3 normal(-plane.slope_x, 1, -plane.slope_z);
        const float inverse_length_squared = 1 / dot(normal, normal);
        position += normal * (depth * inverse_length_squared);
        velocity -= normal * (min(dot(velocity, normal), 0.0F) * (depth > 0 ? inverse_length_squared : 0));
        position.x = clamp_coordinate(position.x);
        position.z = clamp_coordinate(position.z);
        position.y = max(position.y, get_height(position.x, position.z) + contact_offset);
        return max(min(cell_size / 2 - horizontal_distance, max_climb - climb), level_margin) > 0;
    }

    /// Moves a particle from `from` toward `target.position`, sliding along each triangle that it hits.
    MOTES_HOST_DEVICE Particle resolve_swept_contacts(Vec3 from, Particle target) const {
        constexpr int max_contact_count = 4;
        for (int iteration = 0; iteration < max_contact_count; ++iteration) {
            target = clamp_to_bounds(target.position, target.velocity);
            const Contact contact = find_first_contact(from, target.position);
            if (contact.fraction >= 1) {
                return {clamp_above_ground(target.position), target.velocity};
            }
            from += (target.position - from) * contact.fraction;
            target = {from + contact.plane.project_onto_plane(target.position - from),
                      contact.plane.project_onto_plane(target.velocity)};
        }
        return {clamp_above_ground(from), target.velocity};
    }

private:
    struct Contact {
        float fraction; ///< The fraction of the move before the contact, or 1 if there is no contact.
        TrianglePlane plane;
    };

    /// Iterates over the fractions of a move at which one coordinate is a multiple of `cell_size`.
    struct GridCrossings {
        float next = 2;
        float period = 0;

        MOTES_HOST_DEVICE GridCrossings(float from, float to) {
            const float start = from * (1 / cell_size);
            const float end = to * (1 / cell_size);
            const float start_line = std::floor(start);
            if (start_line != std::floor(end)) {
                period = 1 / std::abs(end - start);
                next = (end > start ? start_line + 1 - start : start - start_line) * period;
            }
        }

        MOTES_HOST_DEVICE void advance_past(float fraction) { next += next <= fraction ? period : 0; }
    };

    // The traversal visits every triangle under the move, so that a particle cannot tunnel through a thin ridge.
    MOTES_HOST_DEVICE Contact find_first_contact(const Vec3& from, const Vec3& to) const {
        GridCrossings columns(from.x, to.x);
        GridCrossings rows(from.z, to.z);
        GridCrossings diagonals(from.x + from.z, to.x + to.z);
        const Vec3 displacement = to - from;
        for (float entry = 0;;) {
            const float exit = min(min(columns.next, rows.next), min(diagonals.next, 1.0F));
            const Vec3 midpoint = from + displacement * ((entry + exit) / 2);
            const TrianglePlane plane = get_plane(midpoint.x, midpoint.z);
            const auto get_gap = [&](float fraction) {
                const Vec3 point = from + displacement * fraction;
                return point.y - plane.get_height(point.x, point.z) - contact_offset;
            };
            const float entry_gap = get_gap(entry);
            if (const float exit_gap = get_gap(exit); exit_gap < min(entry_gap, 0.0F) - contact_offset / 16) {
                const float clamped_gap = max(entry_gap, 0.0F);
                return {entry + (exit - entry) * clamped_gap / (clamped_gap - exit_gap), plane};
            }
            if (exit >= 1) {
                return {1, plane};
            }
            columns.advance_past(exit);
            rows.advance_past(exit);
            diagonals.advance_past(exit);
            entry = exit;
        }
    }
};

} // namespace motes::cyclone
