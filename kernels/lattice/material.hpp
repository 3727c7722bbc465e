#pragma once

#include "kernels/math/angle.hpp"
#include "kernels/math/pixel.hpp"

#include <array>
#include <cstdint>

namespace motes::lattice {

enum class Edges : std::uint8_t { open, wrap, mirror };

inline constexpr int max_detector_count = 18; ///< Two are bundled.

/// Properties of a material that do not depend on precision or channel. Material 0 is vacuum.
struct MaterialTraits {
    bool is_mirror;
    bool is_wall; ///< A wall blocks all light, even across a diagonal gap. Every mirror is a wall.
    bool is_glass;
    bool is_laser;
    bool is_magnet;
    bool needs_cell_total; ///< The material reacts to or detects the total magnitude of its cell.
    int detector_id;       ///< Detector IDs start at 1; 0 means that the material is no detector.
    Rgb color;

    /// Returns whether the material requires the passes of exchange.hpp even with a single channel.
    MOTES_HOST_DEVICE bool uses_exchange_pass() const { return is_glass || is_magnet || detector_id != 0; }
};

/// Emission parameters of one cell or a SIMD vector of cells. All zeros describe vacuum.
template <class V> struct Reaction {
    V emission_gain;
    V capacity; ///< Stock of a full cell; may be infinite.
    V regrowth_rate;
    V threshold;
    V source_magnitude; ///< Isotropic emission per tick.
};

/// Coefficients of one material for one channel.
template <class Real> struct ChannelCoefficients {
    Real interaction_fraction;
    Real source_fraction;
    Real beam_magnitude; ///< Emission per tick along the cell's angle.
    Real reflectance;    ///< Fraction of the incident magnitude that a mirror reflects.
    float refractive_index;
    bool is_detected; ///< The channel counts toward thresholds and detector readings.

    /// Light that interacts in this channel is re-emitted evenly into the channels `output_base + output_offset`, for
    /// the `output_offset` of each of the material's first `output_count` table entries.
    int output_base;
    int output_offset;
    int output_count;
    std::int64_t rotation_rate; ///< Directions per tick, multiplied by `fixed_point_scale`.
};

/// Surface normals of a boundary cell: a cell adjacent to a mirror or to a diagonal gap in a wall.
/// The normals point out of the mirror, and differ only in a corner.
using BoundaryNormals = std::array<Angle, 2>;

/// Non-owning view of the material grid. Each array except `traits` has one value per cell, in rows of `pitch`.
struct MaterialGridView {
    static constexpr int outside_index = -1;

    const MaterialTraits* traits;
    int width;
    int height;
    int pitch;
    Edges edges;

    std::uint8_t* material_ids;
    Angle* angle;        ///< Beam angle of a laser, or surface normal (of either sign) of a mirror or glass.
    std::uint8_t* depth; ///< Distance from a mirror or glass cell to the surface that supplied its normal.

    // ClassifyBoundaries derives these arrays from the arrays above.
    std::uint8_t* blocked_steps;        ///< Bit mask of the steps that light cannot take from the cell.
    std::uint8_t* boundary_material_id; ///< Material that blocks those steps; 0 is the edge of the grid.
    std::uint8_t* refracting_steps;     ///< Bit mask of the steps from the cell that cross a glass surface.
    BoundaryNormals* boundary_normals;

    MOTES_HOST_DEVICE int get_index(int x, int y) const { return y * pitch + x; }
    MOTES_HOST_DEVICE CellRect get_cell_bounds() const { return {0, 0, width, height}; }
    MOTES_HOST_DEVICE const MaterialTraits& get_traits(int cell) const { return traits[material_ids[cell]]; }

    MOTES_HOST_DEVICE int find_index(int x, int y) const {
        if (edges == Edges::wrap) {
            return get_index(wrap_index(x, width), wrap_index(y, height));
        }
        return get_cell_bounds().contains(x, y) ? get_index(x, y) : outside_index;
    }
};

/// Non-owning view of the material data whose type depends on the simulation's precision.
template <class Real> struct InteractionView {
    const Reaction<Real>* reactions;                    ///< Indexed by material.
    const ChannelCoefficients<Real>* coefficient_table; ///< Indexed by material and channel.
    int channel_count;
    std::size_t cell_count; ///< Cells per plane; the layout is that of MaterialGridView.
    Real* stock;

    // These arrays have one plane per channel, or are null without the exchange pass. Only cells whose material has
    // `needs_cell_total` hold values.
    Real* incoming; ///< Total magnitude that arrived in the cell.
    Real* outgoing; ///< Total magnitude that the material emits.

    MOTES_HOST_DEVICE bool uses_exchange_pass() const { return outgoing != nullptr; }
};

} // namespace motes::lattice
