#pragma once

#include "kernels/math/angle.hpp"
#include "kernels/math/noise.hpp"
#include "kernels/planet/planet_view.hpp"

namespace motes::planet {

/// The ranks of the materials that `GeneratePlanet` uses.
struct GeneratorMaterials {
    int core, magma, rock, dirt, sand, grass, seed, water, air, cloud;
};

/// Writes the default values to planes that are all zero. `GeneratePlanet` then overwrites the interior.
struct FillDefaultValues {
    static constexpr const char* name = "planet.fill_default_values";
    PlanetView world;

    MOTES_HOST_DEVICE void operator()(int x, int y) const {
        static constexpr auto specs = plane_table; // Device code cannot index a host array.
        MOTES_UNROLL(32)
        for (std::size_t plane = 0; plane < specs.size(); ++plane) {
            if (specs[plane].default_value != 0) {
                world.current.pointers[plane][world.get_index(x, y)] = specs[plane].default_value;
                world.intermediate.pointers[plane][world.get_index(x, y)] = specs[plane].default_value;
            }
        }
    }
};

/// Generates the initial state: vacuum or a planet. Radii are fractions of the grid size.
struct GeneratePlanet {
    static constexpr const char* name = "planet.generate";
    static constexpr float core_radius = 0.06F;
    static constexpr float mantle_radius = 0.215F;
    static constexpr float sea_level = 0.325F;
    static constexpr float sky_radius = 0.435F;
    static constexpr float mantle_top_kelvin = 1500;
    static constexpr float ground_kelvin = 292;
    static constexpr int first_volcano_angle = full_turn * 3 / 4;

    PlanetView world;
    GeneratorMaterials ranks;
    bool is_empty;
    int volcano_count;
    unsigned noise_seed;

    MOTES_HOST_DEVICE void operator()(int x, int y) const {
        const CellSample sample = is_empty ? CellSample{world.materials->vacuum, 0} : sample_planet(x, y);
        const MaterialTransitions& transitions = world.materials->transitions[sample.rank];
        world.at("cell", x, y) = transitions.cell;
        world.at("temperature", x, y) =
            sample.kelvin > 0 ? static_cast<std::int16_t>(sample.kelvin * units_per_kelvin) : transitions.temperature;
    }

private:
    struct CellSample {
        int rank;
        float kelvin; ///< 0 selects the material's default temperature.
    };

    /// Returns the arc distance to the nearest vent axis, as a fraction of the grid size.
    MOTES_HOST_DEVICE float compute_vent_distance(int dx, int dy, float radius) const {
        if (volcano_count == 0) {
            return 1;
        }
        const int spacing = full_turn / volcano_count;
        const int angle_offset = static_cast<Angle>(portable_atan2(Vec2(dx, dy)) - first_volcano_angle) % spacing;
        return static_cast<float>(min(angle_offset, spacing - angle_offset)) * (6.2832F / full_turn) * radius;
    }

    MOTES_HOST_DEVICE CellSample sample_planet(int x, int y) const {
        const int dx = x - world.size / 2;
        const int dy = y - world.size / 2;
        const float cell_size = 1 / static_cast<float>(world.size);
        const float u = static_cast<float>(dx) * cell_size;
        const float v = static_cast<float>(dy) * cell_size;
        const float radius = std::sqrt(u * u + v * v);
        if (radius > sky_radius) {
            return {world.materials->vacuum, 0};
        }
        if (radius < core_radius) {
            return {ranks.core, 0};
        }
        const auto angular_noise = [&](float frequency, unsigned octave) {
            return value_noise(u / radius * frequency, v / radius * frequency, noise_seed + octave) - 0.5F;
        };
        const float mantle_top = mantle_radius + 0.03F * angular_noise(2.5F, 7) + 0.012F * angular_noise(7, 8);
        const float core_kelvin =
            static_cast<float>(world.materials->transitions[ranks.core].temperature) / units_per_kelvin;
        if (radius < mantle_top) {
            return {ranks.magma, core_kelvin + (mantle_top_kelvin - core_kelvin) *
                                                   std::sqrt((radius - core_radius) / (mantle_top - core_radius))};
        }

        const float terrain_radius = sea_level - 0.004F + 0.1F * angular_noise(1.9F, 0) + 0.03F * angular_noise(5, 1) +
                                     0.009F * angular_noise(14, 2);
        const float vent_distance = compute_vent_distance(dx, dy, radius);
        const float cone_radius =
            sea_level + 0.03F - 0.5F * std::abs(vent_distance - 0.014F) + 0.006F * angular_noise(30, 3);
        const float ground_radius = max(min(max(terrain_radius, sea_level - 0.05F), sea_level + 0.036F), cone_radius);
        const float vent_width = max(0.007F, 2 * cell_size);
        if (radius < ground_radius && vent_distance < vent_width) {
            return {ranks.magma, mantle_top_kelvin};
        }
        if (radius < ground_radius) {
            const float soil_depth = cone_radius > terrain_radius ? 0 : 0.014F + 0.012F * angular_noise(9, 4);
            const float depth = saturate((ground_radius - 0.012F - radius) / (ground_radius - 0.012F - mantle_top));
            const float heat_fraction = max(depth, 0.8F - (vent_distance - vent_width) * 70);
            const float kelvin = ground_kelvin + (mantle_top_kelvin - ground_kelvin) * heat_fraction;
            if (radius < ground_radius - soil_depth) {
                return {ranks.rock, kelvin};
            }
            const bool is_beach = ground_radius < sea_level + 0.002F && radius > ground_radius - soil_depth / 2;
            return {is_beach ? ranks.sand : ranks.dirt, kelvin};
        }
        if (radius < sea_level) {
            return {ranks.water, 0};
        }
        if (radius < ground_radius + 1.5F * cell_size && cone_radius < terrain_radius &&
            ground_radius > sea_level + 0.002F) {
            return {hash_noise(x, y, noise_seed) < 0.045F ? ranks.seed : ranks.grass, 0};
        }
        const float cloud_noise =
            value_noise(u * 13, v * 13, noise_seed + 5) + 0.35F * value_noise(u * 55, v * 55, noise_seed + 6);
        return {cloud_noise - std::abs(radius - 0.398F) * 32 > 0.68F ? ranks.cloud : ranks.air, 0};
    }
};

/// Counts the materials of one row by runs, which reduces the number of atomic additions.
struct CountRowMaterials {
    static constexpr const char* name = "planet.count_materials";
    PlanetView world;

    MOTES_HOST_DEVICE void operator()(int y) const {
        const std::int16_t* row = &world.at("cell", 0, y);
        for (int start = 0, x = 1; x <= world.size; ++x) {
            if (row[x] != row[start]) {
                world.add_material_count(y, get_content_rank(row[start]), x - start);
                start = x;
            }
        }
    }
};

/// Sums the material counts of all bands into `totals`, which is indexed by rank.
struct SumMaterialCounts {
    static constexpr const char* name = "planet.sum_material_counts";
    const int* band_counts;
    int* totals;

    MOTES_HOST_DEVICE void operator()(int rank) const {
        int total = 0;
        for (int band = 0; band < counter_band_count; ++band) {
            total += band_counts[band * LookupTable::capacity + rank];
        }
        totals[rank] = total;
    }
};

} // namespace motes::planet
