#pragma once

// Anisotropic kernels: mirrors, glass, magnets, lasers and edges.

#include "kernels/lattice/reaction.hpp"

namespace motes::lattice {

/// One channel at one tick, with the material data that its kernels read.
template <class Real> struct ChannelContext {
    ChannelView<Real> light;
    MaterialGridView materials;
    InteractionView<Real> interactions;
    TickRates<Real> rates;

    MOTES_HOST_DEVICE const ChannelCoefficients<Real>& get_coefficients(int material_id) const {
        return interactions.coefficient_table[material_id * interactions.channel_count + light.channel];
    }
};

/// Reflects the directions that point into a mirror; outgoing and tangential directions are unchanged. Returns the
/// magnitude absorbed.
template <class Distribution, class Real>
MOTES_HOST_DEVICE Real reflect_directions(const Distribution& distribution, Angle normal, Real reflectance) {
    // `tangent` is in half steps between directions, so the mirror image of direction d is exactly `tangent` - d.
    const int direction_count = distribution.size();
    const int tangent = find_nearest_direction(static_cast<Angle>(normal + full_turn / 4), 2 * direction_count);
    Real absorbed_total = 0;
    for (int direction = tangent / 2 + 1; 2 * direction < tangent + direction_count; ++direction) {
        const int incident = wrap_index(direction, direction_count);
        const int reflected = wrap_index(tangent - direction, direction_count);
        const Real magnitude = distribution.get(incident);
        distribution.set(incident, 0);
        distribution.set(reflected, distribution.get(reflected) + magnitude * reflectance);
        absorbed_total += magnitude * (1 - reflectance);
    }
    return absorbed_total;
}

/// Returns the direction nearest to `direction` whose step is not in `blocked_steps`, or -1.
MOTES_HOST_DEVICE int find_nearest_unblocked(const ChannelLayout& light, int direction, int blocked_steps) {
    for (int distance = 1; distance <= light.direction_count / 2; ++distance) {
        for (int side = -1; side <= 1; side += 2) {
            const int candidate = wrap_index(direction + side * distance, light.direction_count);
            if ((light.steps[candidate].get_bit() & blocked_steps) == 0) {
                return candidate;
            }
        }
    }
    return -1;
}

/// Prevents light from stepping into a mirror or through a diagonal gap in a wall. Returns the magnitude absorbed.
template <class Distribution, class Real>
MOTES_HOST_DEVICE Real apply_boundary(const Distribution& distribution, const ChannelContext<Real>& context, int cell) {
    const auto& [light, materials, interactions, rates] = context;
    const int blocked_steps = materials.blocked_steps[cell];
    const int material_id = materials.boundary_material_id[cell];
    const bool is_edge = material_id == 0;
    const bool is_mirror = is_edge || materials.traits[material_id].is_mirror;
    Real absorbed_total = 0;
    if (is_mirror) {
        const BoundaryNormals normals = materials.boundary_normals[cell];
        const Real reflectance = is_edge ? 1 : context.get_coefficients(material_id).reflectance;
        absorbed_total += reflect_directions(distribution, normals[0], reflectance);
        absorbed_total += normals[1] == normals[0] ? 0 : reflect_directions(distribution, normals[1], reflectance);
    }
    // A sloping mirror is rasterized as a staircase, which grazing light can still hit.
    for (int direction = 0; direction < distribution.size(); ++direction) {
        if ((light.steps[direction].get_bit() & blocked_steps) == 0 || distribution.get(direction) == 0) {
            continue;
        }
        if (const int target = is_mirror ? find_nearest_unblocked(light, direction, blocked_steps) : -1; target >= 0) {
            distribution.set(target, distribution.get(target) + distribution.get(direction));
        } else {
            absorbed_total += distribution.get(direction);
        }
        distribution.set(direction, 0);
    }
    return absorbed_total;
}

/// The glass surface between a cell and its neighbor.
struct OpticalInterface {
    Angle normal;       ///< The sign of the normal is arbitrary.
    double index_ratio; ///< The neighbor's refractive index divided by the cell's.
};

template <class Real>
MOTES_HOST_DEVICE OpticalInterface get_interface(const ChannelContext<Real>& context, int x, int y,
                                                 NeighborOffset step) {
    const MaterialGridView& materials = context.materials;
    const int cell = materials.get_index(x, y);
    const int neighbor = materials.find_index(x + step.x, y + step.y);
    const float cell_refractive_index = context.get_coefficients(materials.material_ids[cell]).refractive_index;
    const float neighbor_refractive_index = context.get_coefficients(materials.material_ids[neighbor]).refractive_index;
    return {materials.angle[cell_refractive_index > neighbor_refractive_index ? cell : neighbor],
            neighbor_refractive_index / cell_refractive_index};
}

MOTES_HOST_DEVICE Angle get_direction_angle(int direction, int direction_count) {
    return static_cast<Angle>((direction * full_turn + direction_count / 2) / direction_count);
}

/// Applies Snell's law to the light that crossed a glass surface on the last step. Refracting after the crossing counts
/// each crossing once, and light that clips a corner of a sloping surface is refracted back when it exits.
template <class Distribution, class Real>
MOTES_HOST_DEVICE void apply_refraction(const Distribution& distribution, const ChannelContext<Real>& context, int x,
                                        int y) {
    const int refracting_steps = context.materials.refracting_steps[context.materials.get_index(x, y)];
    const int direction_count = distribution.size();
    std::array<Real, max_direction_count> refracted_magnitudes;
    std::array<std::uint8_t, max_direction_count> refracted_directions;
    int refracted_count = 0;
    for (int direction = 0; direction < direction_count; ++direction) {
        const NeighborOffset back_step = context.light.previous_steps[direction].get_opposite();
        if ((back_step.get_bit() & refracting_steps) == 0 || distribution.get(direction) == 0) {
            continue;
        }
        const OpticalInterface surface = get_interface(context, x, y, back_step);
        const auto incidence = static_cast<Angle>(get_direction_angle(direction, direction_count) - surface.normal);
        const double sine = portable_sin(incidence) * surface.index_ratio;
        const double cosine = std::sqrt(max(1 - sine * sine, 0.0));
        const Angle refraction =
            portable_atan2({get_angle_difference(incidence, 0) > full_turn / 4 ? -cosine : cosine, sine});
        refracted_directions[refracted_count] = static_cast<std::uint8_t>(
            find_nearest_direction(static_cast<Angle>(surface.normal + refraction), direction_count));
        refracted_magnitudes[refracted_count++] = distribution.get(direction);
        distribution.set(direction, 0);
    }
    for (int index = 0; index < refracted_count; ++index) {
        distribution.set(refracted_directions[index],
                         distribution.get(refracted_directions[index]) + refracted_magnitudes[index]);
    }
}

/// Reflects the light that would leave glass at more than the critical angle.
template <class Distribution, class Real>
MOTES_HOST_DEVICE void apply_total_internal_reflection(const Distribution& distribution,
                                                       const ChannelContext<Real>& context, int x, int y) {
    const int cell = context.materials.get_index(x, y);
    const int excluded_steps = context.materials.refracting_steps[cell] | context.materials.blocked_steps[cell];
    const int direction_count = distribution.size();
    for (int direction = 0; direction < direction_count; ++direction) {
        const NeighborOffset step = context.light.steps[direction];
        if ((step.get_bit() & context.materials.refracting_steps[cell]) == 0 || distribution.get(direction) == 0) {
            continue;
        }
        const OpticalInterface surface = get_interface(context, x, y, step);
        const Angle heading = get_direction_angle(direction, direction_count);
        if (surface.index_ratio >= 1 ||
            std::abs(portable_sin(static_cast<Angle>(heading - surface.normal))) <= surface.index_ratio) {
            continue;
        }
        // Light that already points inward can still hit the staircase of a sloping surface.
        const double outward_component = step.x * portable_sin(static_cast<Angle>(surface.normal + full_turn / 4)) +
                                         step.y * portable_sin(surface.normal);
        const bool is_leaving =
            (get_angle_difference(heading, surface.normal) < full_turn / 4) == (outward_component > 0);
        const auto reflection = static_cast<Angle>(2 * surface.normal + full_turn / 2 - heading);
        int target = is_leaving ? find_nearest_direction(reflection, direction_count) : direction;
        if ((context.light.steps[target].get_bit() & excluded_steps) != 0) {
            target = find_nearest_unblocked(context.light, target, excluded_steps);
        }
        if (target >= 0) {
            distribution.set(target, distribution.get(target) + distribution.get(direction));
            distribution.set(direction, 0);
        }
    }
}

/// Rotates the distribution by `rotation` whole directions, which causes no numerical diffusion. `mask` is a bool or a
/// SIMD mask.
template <class Distribution, class LaneMask>
MOTES_HOST_DEVICE void rotate_directions(const Distribution& distribution, int rotation, LaneMask mask) {
    const int sign = rotation > 0 ? 1 : -1;
    const int first = rotation > 0 ? 0 : distribution.size() - 1;
    for (int rotated_count = 0; rotated_count != rotation; rotated_count += sign) {
        auto previous = distribution.get(distribution.size() - 1 - first);
        for (int index = 0; index < distribution.size(); ++index) {
            const auto magnitude = distribution.get(first + sign * index);
            distribution.set(first + sign * index, mask ? previous : magnitude);
            previous = magnitude;
        }
    }
}

MOTES_HOST_DEVICE bool needs_optics(const MaterialGridView& materials, int cell) {
    const MaterialTraits& traits = materials.get_traits(cell);
    return materials.blocked_steps[cell] != 0 || traits.is_laser ||
           (traits.is_glass && materials.refracting_steps[cell] != 0);
}

/// Applies laser emission, boundary reflection and total internal reflection to one cell.
template <class Distribution, class Real>
MOTES_HOST_DEVICE LedgerTerms<Real> apply_optics(const Distribution& distribution, const ChannelContext<Real>& context,
                                                 int x, int y) {
    const MaterialGridView& materials = context.materials;
    const int cell = materials.get_index(x, y);
    LedgerTerms<Real> ledger_terms{};
    ledger_terms[injected] = context.get_coefficients(materials.material_ids[cell]).beam_magnitude;
    if (ledger_terms[injected] > 0) {
        const int beam_direction = find_nearest_direction(materials.angle[cell], distribution.size());
        distribution.set(beam_direction, distribution.get(beam_direction) + ledger_terms[injected]);
    }
    ledger_terms[absorbed] = materials.blocked_steps[cell] == 0 ? 0 : apply_boundary(distribution, context, cell);
    if (materials.get_traits(cell).is_glass) {
        apply_total_internal_reflection(distribution, context, x, y);
    }
    ledger_terms[total] = sum_magnitudes(distribution);
    return ledger_terms;
}

/// Removes the light whose next step leaves the grid. `x` is an int or a SIMD vector of ints.
template <class Distribution, class V, class Column>
MOTES_HOST_DEVICE void apply_open_boundary(const Distribution& distribution, const ChannelLayout& light, Column x,
                                           int y, LedgerTerms<V>& ledger_terms) {
    ledger_terms[total] = V{};
    for (int direction = 0; direction < distribution.size(); ++direction) {
        const NeighborOffset step = light.steps[direction];
        const int width = y + step.y < 0 || y + step.y >= light.height ? 0 : light.width;
        const Column target_x = x + static_cast<int>(step.x);
        const V magnitude = distribution.get(direction);
        const V retained = target_x >= 0 && target_x < width ? magnitude : V{};
        distribution.set(direction, retained);
        ledger_terms[total] += retained;
        ledger_terms[escaped] += magnitude - retained;
    }
}

/// Moves light that is about to exit on the left or right into the row gap on the opposite side, from which it streams
/// in. The top and bottom edges wrap implicitly, because the rows form a ring buffer.
template <class Distribution>
MOTES_HOST_DEVICE void apply_periodic_boundary(const Distribution& distribution, const ChannelLayout& light, int x) {
    for (int direction = 0; direction < distribution.size(); ++direction) {
        const NeighborOffset step = light.steps[direction];
        if (x + step.x < 0 || x + step.x >= light.width) {
            *distribution.get_pointer(direction, -step.x * light.width) = distribution.get(direction);
            distribution.set(direction, 0);
        }
    }
}

} // namespace motes::lattice
