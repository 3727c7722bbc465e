#pragma once

#include "device/wavefront.hpp"
#include "engines/planet/tick.hpp"
#include "kernels/planet/shade.hpp"

namespace motes::planet {

/// SIMD row functions for the CPU. Their results are bit-identical to those of the per-cell kernels.
struct CpuStepper {
    static constexpr int pass_count = std::tuple_size_v<TickPasses>;
    static constexpr int min_band_row_count = 32;
    static constexpr int bands_per_thread = 4;

    std::array<void (*)(const PlanetView& world, const TickConstants& constants, int y), pass_count> passes;
    void (*shade_row)(const ShadePixel& kernel, int pixel_row);

    template <Isa> static CpuStepper create();

    void run_tick(const Stream& stream, const PlanetView& world, const TickConstants& constants) const {
        const CpuConfig& cpu = stream.get_cpu_config();
        const int max_band_count = cpu.thread_count == 1 ? 1 : cpu.thread_count * bands_per_thread;
        cpu.parallel_for(world.size, [&](int y) { passes[0](world, constants, y); });
        run_wavefront(cpu, {world.size, pass_count - 1, min(max_band_count, world.size / min_band_row_count)},
                      [&](int step, int y) { passes[step + 1](world, constants, y); });
    }
};

} // namespace motes::planet
