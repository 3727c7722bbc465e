#pragma once

#include "device/stream.hpp"
#include "kernels/cyclone/integrator.hpp"

namespace motes::cyclone {

/// Advances the particles for which it was created. The heightfields that it receives are in device memory.
class Stepper {
public:
    static constexpr int max_batch_tick_count = 32;

    virtual ~Stepper() = default;

    /// Enqueues one tick per integrator, whose segments are in host memory. Unless `aloft_counts` is empty, waits for
    /// the ticks and adds the number of particles aloft after each one to its element.
    virtual void advance_ticks(std::span<const Integrator> integrators, std::span<int> aloft_counts) = 0;
    virtual int count_aloft(const Heightfield& heightfield) = 0;

    /// Call after most particles have been moved, so that the next tick sorts them again.
    virtual void invalidate_order() = 0;
};

std::unique_ptr<Stepper> create_cpu_stepper(const CpuConfig& cpu, const ParticleView& particles);

/// The particles must be stored in id order, and remain so.
std::unique_ptr<Stepper> create_gpu_stepper(Stream& stream, const ParticleView& particles);

} // namespace motes::cyclone
