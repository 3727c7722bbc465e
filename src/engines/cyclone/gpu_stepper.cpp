#include "device/buffer.hpp"
#include "device/launch.hpp"
#include "engines/cyclone/parameters.hpp"
#include "engines/cyclone/stepper.hpp"
#include "kernels/cyclone/advance_kernel.hpp"
#include "kernels/cyclone/sort_kernel.hpp"

namespace motes::cyclone {
namespace {

/// Particles that were adjacent drift apart in about this many ticks.
constexpr int sort_interval_ticks = 16;

class GpuStepper final : public Stepper {
public:
    GpuStepper(Stream& stream, const ParticleView& particles) : stream_(stream), particles_(particles) {}

    void advance_ticks(std::span<const Integrator> integrators, std::span<int> aloft_counts) override {
        // The uploaded integrators must point to the device copies of their segments.
        std::vector<Segment> segments;
        std::vector<Integrator> device_integrators(std::from_range, integrators);
        for (Integrator& integrator : device_integrators) {
            const Segment* host_segments = std::exchange(integrator.wind.segments, segments_.data() + segments.size());
            segments.append_range(std::span(host_segments, integrator.wind.segment_count));
        }
        segments_.upload(segments);
        integrators_.upload(device_integrators);

        for (int tick = 0; tick < std::ssize(integrators);) {
            if (ticks_until_sort_ == 0) {
                launch_kernel(stream_, {particles_.get_chunk_count()},
                              SortParticles{particles_, integrators[tick].wind, order_.data()});
                ticks_until_sort_ = sort_interval_ticks;
            }
            const int tick_count = min(static_cast<int>(integrators.size()) - tick, ticks_until_sort_);
            int* counters = aloft_counts.empty() ? nullptr : counters_.data() + tick * counter_count;
            const AdvanceParticles kernel{particles_, order_.data(), integrators_.data() + tick, tick_count, counters};
            launch_kernel(stream_, {divide_up(particles_.count, AdvanceParticles::particles_per_block)}, kernel);
            ticks_until_sort_ -= tick_count;
            tick += tick_count;
        }
        if (!aloft_counts.empty()) {
            drain_counters(aloft_counts);
        }
    }

    int count_aloft(const Heightfield& heightfield) override {
        launch_kernel(stream_, {divide_up(particles_.count, CountAloft::block_size.x)},
                      CountAloft{particles_, heightfield, counters_.data()});
        int count = 0;
        drain_counters({&count, 1});
        return count;
    }

    void invalidate_order() override { ticks_until_sort_ = 0; }

private:
    /// Waits for the stream, adds each tick's counters to its element of `counts`, and resets the counters.
    void drain_counters(std::span<int> counts) {
        const std::vector<int> counters = counters_.download_range(0, counts.size() * counter_count);
        counters_.fill_zero();
        for (std::size_t index = 0; index < counters.size(); ++index) {
            counts[index / counter_count] += counters[index];
        }
    }

    Stream& stream_;
    ParticleView particles_;
    Buffer<std::uint16_t> order_{stream_, static_cast<std::size_t>(particles_.count)};
    Buffer<Segment> segments_{stream_, std::size_t{max_batch_tick_count} * max_segment_count};
    Buffer<Integrator> integrators_{stream_, max_batch_tick_count};
    Buffer<int> counters_{stream_, std::size_t{max_batch_tick_count} * counter_count};
    int ticks_until_sort_ = 0;
};

} // namespace

std::unique_ptr<Stepper> create_gpu_stepper(Stream& stream, const ParticleView& particles) {
    return std::make_unique<GpuStepper>(stream, particles);
}

} // namespace motes::cyclone
