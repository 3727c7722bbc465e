#include "engines/wells/cpu_stepper.hpp"

#include "kernels/simd/vector.hpp"

#include <numbers>

namespace motes::wells {
namespace {

using simd::Floats;
using simd::Ints;
using simd::lane_count;

/// The number of particle vectors processed for each load of a well pair.
constexpr int unroll_factor = simd::compiled_isa == Isa::avx512 ? 4 : 2;

struct ParticleVector {
    Floats x;
    Floats y;
    Floats velocity_x;
    Floats velocity_y;

    MOTES_HOST_DEVICE static ParticleVector load(const ParticleBatch& batch, int start) {
        return {simd::load<Floats>(&batch.x[start]), simd::load<Floats>(&batch.y[start]),
                simd::load<Floats>(&batch.velocity_x[start]), simd::load<Floats>(&batch.velocity_y[start])};
    }

    MOTES_HOST_DEVICE void store(ParticleBatch& batch, int start) const {
        simd::store(&batch.x[start], x);
        simd::store(&batch.y[start], y);
        simd::store(&batch.velocity_x[start], velocity_x);
        simd::store(&batch.velocity_y[start], velocity_y);
    }

    MOTES_HOST_DEVICE ParticleVector drift_by(float seconds) const {
        return {fma(velocity_x, broadcast<Floats>(seconds), x), fma(velocity_y, broadcast<Floats>(seconds), y),
                velocity_x, velocity_y};
    }
    MOTES_HOST_DEVICE Floats get_squared_speed() const { return velocity_x * velocity_x + velocity_y * velocity_y; }
};

/// Returns the mask of the lanes that may have hit an edge or a well during the step.
template <bool HasOpenEdges, bool HasWellCollision>
MOTES_HOST_DEVICE std::uint32_t find_collision_lanes(const ParticleVector& start, const ParticleVector& midpoint,
                                                     const ParticleVector& end, const Integrator& integrator) {
    const auto width = static_cast<float>(integrator.parameters.width);
    const auto height = static_cast<float>(integrator.parameters.height);
    std::uint32_t lane_mask = 0;
    if constexpr (HasOpenEdges) {
        lane_mask = simd::get_lane_mask(simd::abs(midpoint.x) + simd::abs(midpoint.y) > max_position);
    } else {
        for (const ParticleVector* sample : {&start, &midpoint, &end}) {
            lane_mask |=
                simd::get_lane_mask((sample->x < 0) | (sample->x > width) | (sample->y < 0) | (sample->y > height));
        }
    }
    if constexpr (HasWellCollision) {
        const Floats max_drift_distance = simd::sqrt(max(start.get_squared_speed(), end.get_squared_speed())) *
                                          (1.001F * integrator.half_step_seconds);
        auto min_clearance = broadcast<Floats>(max_position);
        for (const WellConstants& well : integrator.well_constants) {
            const Floats collision_radius = max_drift_distance + well.padded_radius;
            min_clearance = min(min_clearance, fma(-collision_radius, collision_radius,
                                                   well.get_squared_distance(midpoint.x, midpoint.y)));
        }
        lane_mask |= simd::get_lane_mask(min_clearance < 0);
    }
    return lane_mask;
}

template <bool HasOpenEdges, bool HasWellCollision>
[[gnu::flatten]] void step_batch_variant(ParticleBatch& batch, const Integrator& integrator) {
    const float half_step_seconds = integrator.half_step_seconds;
    std::array<Particle, batch_capacity> scalar_queue;
    std::array<std::uint16_t, batch_capacity> scalar_indices;
    int scalar_count = 0;
    for (int first = 0, particle_count = batch.size; first < particle_count; first += unroll_factor * lane_count) {
        std::array<ParticleVector, unroll_factor> midpoint;
        MOTES_UNROLL(4)
        for (int index = 0; index < unroll_factor; ++index) {
            midpoint[index] = ParticleVector::load(batch, first + index * lane_count).drift_by(half_step_seconds);
        }
        for (const WellPair& pair : integrator.pairs) {
            MOTES_UNROLL(4)
            for (ParticleVector& particles : midpoint) {
                pair.apply_kick(particles.x, particles.y, particles.velocity_x, particles.velocity_y);
            }
        }
        std::uint64_t collision_mask = 0;
        MOTES_UNROLL(4)
        for (int index = 0; index < unroll_factor; ++index) {
            const ParticleVector before = ParticleVector::load(batch, first + index * lane_count);
            const ParticleVector after = midpoint[index].drift_by(half_step_seconds);
            const std::uint64_t lane_mask =
                find_collision_lanes<HasOpenEdges, HasWellCollision>(before, midpoint[index], after, integrator);
            collision_mask |= lane_mask << (index * lane_count);
        }
        for (; collision_mask != 0; collision_mask &= collision_mask - 1) {
            const int index = first + std::countr_zero(collision_mask);
            scalar_indices[scalar_count] = static_cast<std::uint16_t>(index);
            scalar_queue[scalar_count++] = batch.get_particle(index);
        }
        MOTES_UNROLL(4)
        for (int index = 0; index < unroll_factor; ++index) {
            midpoint[index].drift_by(half_step_seconds).store(batch, first + index * lane_count);
        }
    }
    for (int slot = 0; slot < scalar_count; ++slot) {
        const int index = scalar_indices[slot];
        batch.set_particle(index, index < batch.size ? integrator.step_particle(scalar_queue[slot]) : Particle{});
    }
}

void step_batch(ParticleBatch& batch, const Integrator& integrator) {
    constexpr std::array closed_variants{step_batch_variant<false, false>, step_batch_variant<false, true>};
    constexpr std::array open_variants{step_batch_variant<true, false>, step_batch_variant<true, true>};
    const auto& variants = integrator.parameters.edges == Edges::open ? open_variants : closed_variants;
    variants[integrator.parameters.well_collision ? 1 : 0](batch, integrator);
}

/// Energy is summed in this many columns for every SIMD width, so that the summation order is fixed.
constexpr int column_count = 16;

/// Calls `visit(particles, valid_mask)` for each vector of `batch` that starts in column `first`. The mask selects the
/// lanes below `batch.size`.
template <class Visit> MOTES_HOST_DEVICE void visit_columns(const ParticleBatch& batch, int first, const Visit& visit) {
    int start = first;
    for (; start + lane_count <= batch.size; start += column_count) {
        visit(ParticleVector::load(batch, start), Ints{} - 1);
    }
    if (start < batch.size) {
        visit(ParticleVector::load(batch, start), simd::get_lane_indices<Ints>() < batch.size - start);
    }
}

// A sum of logarithms is the logarithm of a product, so exponents are added and mantissas multiplied. A column has
// fewer than 128 mantissas, each below 2, so the product cannot overflow.
[[gnu::flatten]] double compute_energy(const ParticleBatch& batch, const std::vector<WellConstants>& well_constants) {
    static_assert(batch_capacity / column_count < 128);
    constexpr std::int32_t one_bits = 0x3f800000;
    alignas(64) std::array<double, column_count> sums{};
    for (int first = 0; first < std::min(batch.size, column_count); first += lane_count) {
        Floats squared_speeds{};
        visit_columns(batch, first, [&](const ParticleVector& particles, Ints valid_mask) {
            const auto& [x, y, velocity_x, velocity_y] = particles;
            squared_speeds += valid_mask != 0 ? fma(velocity_x, velocity_x, velocity_y * velocity_y) : Floats{};
        });
        for (int lane = 0; lane < lane_count; ++lane) {
            sums[first + lane] = 0.5 * squared_speeds[lane];
        }
        for (const WellConstants well : well_constants) {
            auto product = broadcast<Floats>(1);
            Ints exponents{};
            visit_columns(batch, first, [&](const ParticleVector& particles, Ints valid_mask) {
                const Floats squared_distances = well.get_softened_squared_distance(particles.x, particles.y);
                const Ints bits = valid_mask != 0 ? reinterpret_cast<Ints>(squared_distances) : Ints{} + one_bits;
                exponents += (bits - one_bits) >> 23;
                product *= reinterpret_cast<Floats>((bits & 0x7fffff) | one_bits);
            });
#pragma omp simd
            for (int lane = 0; lane < lane_count; ++lane) {
                sums[first + lane] +=
                    0.5 * well.strength * (exponents[lane] * std::numbers::ln2 + portable_log(product[lane]));
            }
        }
    }
    for (int half = column_count / 2; half > 0; half /= 2) {
        for (int column = 0; column < half; ++column) {
            sums[column] += sums[column + half];
        }
    }
    return sums[0];
}

[[gnu::flatten]] void make_splats(const ParticleBatch& batch, const SplatTransform& shared_transform,
                                  SplatBuffer::Splat* splats) {
    const SplatTransform transform = shared_transform;
    MOTES_IVDEP
    for (int index = 0, particle_count = batch.size; index < particle_count; ++index) {
        const auto to_pixel = [&](float position, float velocity, float origin, int extent) {
            // A particle outside the image is clamped to the buffer's border and gets weight 0.
            const float padded_pixel = (position - velocity * transform.delay_seconds - origin) * transform.scale + 1;
            return static_cast<int>(min(max(padded_pixel, 0.0F), static_cast<float>(extent + 1))) - 1;
        };
        const int x = to_pixel(batch.x[index], batch.velocity_x[index], transform.origin.x, transform.size.width);
        const int y = to_pixel(batch.y[index], batch.velocity_y[index], transform.origin.y, transform.size.height);
        const bool is_visible = min(min(x, transform.size.width - 1 - x), min(y, transform.size.height - 1 - y)) >= 0;
        const float speed = std::sqrt(batch.velocity_x[index] * batch.velocity_x[index] +
                                      batch.velocity_y[index] * batch.velocity_y[index]);
        splats[index] = SplatBuffer::make_splat(transform.size.width, x, y, is_visible ? 1 : 0,
                                                min(speed / transform.hot_speed, 1.0F));
    }
}

[[gnu::flatten]] void accumulate_potential(const std::vector<WellConstants>& well_constants, glm::vec2 start,
                                           float spacing, std::span<float> row) {
    for (const WellConstants well : well_constants) {
        for (int column = 0, width = static_cast<int>(row.size()); column < width; ++column) {
            row[column] += well.compute_potential(start.x + static_cast<float>(column) * spacing, start.y);
        }
    }
}

[[gnu::flatten]] void shade_row(SplatBuffer::Row row, float exposure, std::span<std::uint32_t> pixels) {
    MOTES_IVDEP
    for (int x = 0, width = static_cast<int>(pixels.size()); x < width; ++x) {
        const SplatBuffer::Sample sample = row.sample_filtered(x);
        const float intensity = sample.weight * exposure;
        const float coverage = intensity / (intensity + 0.45F);
        const Rgb color =
            lerp(get_speed_color(sample.color_value), Rgb(1), intensity * intensity / (intensity * intensity + 40));
        pixels[x] = pack_pixel(lerp(unpack_pixel(pixels[x]), color, coverage), coverage);
    }
}

} // namespace

template <Isa> CpuStepper CpuStepper::create() {
    return {wells::step_batch, wells::compute_energy, wells::make_splats, wells::accumulate_potential,
            wells::shade_row};
}

template CpuStepper CpuStepper::create<simd::compiled_isa>();

} // namespace motes::wells
