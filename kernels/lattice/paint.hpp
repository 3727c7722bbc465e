#pragma once

// Per-cell kernels of the editing tools.

#include "kernels/lattice/reaction.hpp"
#include "kernels/math/shape.hpp"

namespace motes::lattice {

inline constexpr int all_directions = -1;

/// Adds `magnitude` to one channel, in one direction or divided over `all_directions`.
template <class Real> struct InjectLight {
    static constexpr const char* name = "lattice.inject";
    static constexpr int ledger_value_count = term_count;
    using Value = Real;

    ChannelView<Real> light;
    Shape shape;
    int direction;
    Real magnitude;

    MOTES_HOST_DEVICE void operator()(int x, int y, const auto& add_term) const {
        if (!shape.covers_cell(x, y)) {
            return;
        }
        const CellDistribution<Real> distribution{light, x, y};
        const int count = direction == all_directions ? distribution.size() : 1;
        const int first = direction == all_directions ? 0 : direction;
        double added_total = 0;
        for (int target = first; target < first + count; ++target) {
            const Real before = distribution.get(target);
            distribution.set(target, before + magnitude / static_cast<Real>(count));
            added_total += static_cast<double>(distribution.get(target)) - before;
        }
        add_term(total, static_cast<Real>(added_total));
        add_term(injected, magnitude);
    }
};

/// Distance in cells outside a painted shape within which the normals of cut bodies are updated.
inline constexpr int cut_margin = 2;

/// Fills a shape with one material. A mirror or glass cell takes its normal from the nearest surface of all painted and
/// erased shapes, so that overlapping strokes and erased cavities reflect according to their visible outline.
template <class Real> struct PaintMaterial {
    static constexpr const char* name = "lattice.paint";

    MaterialGridView materials;
    InteractionView<Real> interactions;
    Shape shape;
    std::uint8_t material_id;
    Angle angle;

    MOTES_HOST_DEVICE void operator()(int x, int y) const {
        const int cell = materials.get_index(x, y);
        const int body_id = get_body_id(material_id);
        const int old_body_id = get_body_id(materials.material_ids[cell]);
        if (shape.covers_cell(x, y)) {
            materials.material_ids[cell] = material_id;
            interactions.stock[cell] = interactions.reactions[material_id].capacity;
            if (body_id == 0) {
                materials.angle[cell] = materials.traits[material_id].is_laser ? angle : Angle{};
                materials.depth[cell] = 0;
                return;
            }
            const Surface surface = shape.get_surface(x, y);
            if (old_body_id != body_id || quantize_depth(-surface.distance) > materials.depth[cell]) {
                set_normal(cell, surface.normal, -surface.distance);
            }
        } else if (old_body_id != 0 && old_body_id != body_id) {
            const Surface cut = shape.get_surface(x, y);
            if (cut.distance > 0 && cut.distance <= cut_margin &&
                quantize_depth(cut.distance) < materials.depth[cell]) {
                set_normal(cell, cut.normal, cut.distance);
            }
        }
    }

private:
    /// Materials with the same body ID have no surface between them. All mirrors have ID -1, each glass has its own ID,
    /// and materials without a surface have ID 0.
    MOTES_HOST_DEVICE int get_body_id(int id) const {
        if (materials.traits[id].is_mirror) {
            return -1;
        }
        return materials.traits[id].is_glass ? id : 0;
    }

    // Returns the depth in sixteenths of a cell, measured from one cell outside the surface, because a thin line covers
    // cells beyond its radius.
    MOTES_HOST_DEVICE static std::uint8_t quantize_depth(double depth_in_cells) {
        return static_cast<std::uint8_t>(min(max((depth_in_cells + 1) * 16, 0.0), 255.0));
    }

    MOTES_HOST_DEVICE void set_normal(int cell, Vec2 normal, double depth) const {
        materials.angle[cell] = portable_atan2(normal);
        materials.depth[cell] = quantize_depth(depth);
    }
};

template <class Real> struct RefillStock {
    static constexpr const char* name = "lattice.refill_stock";

    MaterialGridView materials;
    InteractionView<Real> interactions;

    MOTES_HOST_DEVICE void operator()(int x, int y) const {
        const int cell = materials.get_index(x, y);
        interactions.stock[cell] = interactions.reactions[materials.material_ids[cell]].capacity;
    }
};

} // namespace motes::lattice
