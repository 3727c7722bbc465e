#include "engines/cyclone/cpu_stepper.hpp"

#include <algorithm>

namespace motes::cyclone {
namespace {

/// The particle order affects only speed, and loses its locality in about this many ticks.
constexpr int sort_interval_ticks = 24;

class CpuStepper final : public Stepper {
public:
    CpuStepper(const CpuConfig& cpu, const ParticleView& particles) : cpu_(cpu), particles_(particles) {}

    // Each chunk runs all the ticks while it is in the cache.
    void advance_ticks(std::span<const Integrator> integrators, std::span<int> aloft_counts) override {
        const std::vector<TickData> tick_data(integrators.begin(), integrators.end());
        cpu_.parallel_for(particles_.get_chunk_count(), [&](int chunk_index) {
            for (std::size_t tick = 0; tick < integrators.size(); ++tick) {
                if (ticks_until_sort_[chunk_index]-- == 0) {
                    functions_.sort_particles(particles_, chunk_index, integrators[tick].wind);
                    // The offset spreads the sorts over several ticks.
                    ticks_until_sort_[chunk_index] = sort_interval_ticks - 4 + chunk_index % 8;
                }
                functions_.advance_tick(particles_, chunk_index, tick_data[tick]);
                if (!aloft_counts.empty()) {
                    functions_.count_aloft(particles_, chunk_index, integrators[tick].heightfield, &aloft_counts[tick]);
                }
            }
        });
    }

    int count_aloft(const Heightfield& heightfield) override {
        int count = 0;
        cpu_.parallel_for(particles_.get_chunk_count(), [&](int chunk_index) {
            functions_.count_aloft(particles_, chunk_index, heightfield, &count);
        });
        return count;
    }

    void invalidate_order() override { std::ranges::fill(ticks_until_sort_, 0); }

private:
    CpuConfig cpu_;
    ParticleView particles_;
    ChunkFunctions functions_ = get_simd_functions<ChunkFunctions>(cpu_.isa);
    std::vector<int> ticks_until_sort_ = std::vector<int>(particles_.get_chunk_count());
};

} // namespace

TickData::TickData(const Integrator& source)
    : integrator(source), x(source.wind.segment_count + tile_size, 1e9F), y(x), z(x) {
    for (int index = 0; index < source.wind.segment_count; ++index) {
        Vec3Arrays{x.data(), y.data(), z.data()}.set(index, source.wind.segments[index].front);
    }
}

std::unique_ptr<Stepper> create_cpu_stepper(const CpuConfig& cpu, const ParticleView& particles) {
    return std::make_unique<CpuStepper>(cpu, particles);
}

} // namespace motes::cyclone
