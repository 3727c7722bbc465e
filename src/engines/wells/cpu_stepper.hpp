#pragma once

#include "device/cpu.hpp"
#include "engines/wells/integrator.hpp"
#include "graphics/splat_buffer.hpp"
#include "kernels/math/pixel.hpp"

#include <array>

namespace motes::wells {

inline constexpr int batch_capacity = 1024;

/// A block of particles that fits in the L1 cache. Slots past `size` are integrated too, and ignored.
struct ParticleBatch {
    alignas(64) std::array<float, batch_capacity> x{};
    alignas(64) std::array<float, batch_capacity> y{};
    alignas(64) std::array<float, batch_capacity> velocity_x{};
    alignas(64) std::array<float, batch_capacity> velocity_y{};
    int size = 0;

    MOTES_HOST_DEVICE Particle get_particle(std::size_t index) const {
        return {{x[index], y[index]}, {velocity_x[index], velocity_y[index]}};
    }
    MOTES_HOST_DEVICE void set_particle(std::size_t index, const Particle& particle) {
        x[index] = particle.position.x;
        y[index] = particle.position.y;
        velocity_x[index] = particle.velocity.x;
        velocity_y[index] = particle.velocity.y;
    }
};

/// Maps speed / `hot_speed` to a color: blue at 0, through pink, to pale gold at 1.
MOTES_HOST_DEVICE Rgb get_speed_color(float relative_speed) {
    const auto ramp = [&](float from, float to) { return smoothstep(from, to, relative_speed); };
    return {0.1F + 0.9F * ramp(0.2F, 0.62F),
            0.35F + 0.3F * ramp(0, 0.22F) - 0.35F * ramp(0.25F, 0.55F) + 0.55F * ramp(0.58F, 1),
            1 - 0.85F * ramp(0.42F, 0.78F) + 0.25F * ramp(0.8F, 1)};
}

/// The mapping from particles to the entries of a splat buffer.
struct SplatTransform {
    glm::vec2 origin; ///< The world position of the image's top left corner.
    float scale;
    Size size;
    float delay_seconds;
    float hot_speed;
};

/// The SIMD functions of one instruction set. Each processes one batch, or one row of points.
struct CpuStepper {
    void (*step_batch)(ParticleBatch& batch, const Integrator& integrator);
    double (*compute_energy)(const ParticleBatch& batch, const std::vector<WellConstants>& well_constants);
    void (*make_splats)(const ParticleBatch& batch, const SplatTransform& transform, SplatBuffer::Splat* splats);
    void (*accumulate_potential)(const std::vector<WellConstants>& well_constants, glm::vec2 start, float spacing,
                                 std::span<float> row);

    /// Blends one row of the splat buffer into `pixels`.
    void (*shade_row)(SplatBuffer::Row row, float exposure, std::span<std::uint32_t> pixels);

    template <Isa> static CpuStepper create();
};

} // namespace motes::wells
