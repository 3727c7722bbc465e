#include "device/buffer.hpp"
#include "simulation/pacing.hpp"
#include "tests/bench/figures.hpp"

#include <array>
#include <atomic>
#include <numeric>

namespace motes::bench {
namespace {

constexpr int chain_count = 12;
constexpr int iteration_count = 1 << 22;
constexpr std::size_t floats_per_task = std::size_t{1} << 20U;

/// Runs enough independent dependency chains to saturate the FMA units. Returns their sum, so that the compiler cannot
/// eliminate any chain.
template <int LaneCount> [[gnu::always_inline]] inline float multiply_and_add(float factor) {
    std::array<float, std::size_t{chain_count} * LaneCount> values;
    std::iota(values.begin(), values.end(), factor);
    for (int iteration = 0; iteration < iteration_count; ++iteration) {
        MOTES_UNROLL(12)
        for (int chain = 0; chain < chain_count; ++chain) {
#pragma omp simd simdlen(LaneCount)
            for (int lane = 0; lane < LaneCount; ++lane) {
                values[chain * LaneCount + lane] = fmaf(values[chain * LaneCount + lane], factor, factor);
            }
        }
    }
    return std::reduce(values.begin(), values.end());
}

[[gnu::always_inline]] inline void increment_values(float* values) {
    for (std::size_t index = 0; index < floats_per_task; ++index) {
        values[index] += 1;
    }
}

struct ProbeFunctions {
    float (*compute)(float);
    void (*stream)(float*);
    int lane_count;
};

#ifdef __x86_64__
[[gnu::target("avx512f")]] float compute_avx512(float factor) {
    return multiply_and_add<16>(factor);
}
[[gnu::target("avx2,fma")]] float compute_avx2(float factor) {
    return multiply_and_add<8>(factor);
}
[[gnu::target("avx2")]] void stream_avx2(float* values) {
    increment_values(values);
}
#endif

ProbeFunctions select_probes([[maybe_unused]] Isa isa) {
#ifdef __x86_64__
    if (isa != Isa::baseline) {
        return isa == Isa::avx512 ? ProbeFunctions{compute_avx512, stream_avx2, 16}
                                  : ProbeFunctions{compute_avx2, stream_avx2, 8};
    }
#endif
    return {[](float factor) { return multiply_and_add<4>(factor); }, [](float* values) { increment_values(values); },
            4};
}

double measure_peak_rate(const CpuConfig& cpu, int task_count, double work_per_task,
                         const std::function<void(int)>& task) {
    double peak_rate = 0;
    for (int repetition = 0; repetition < 7; ++repetition) {
        const Clock::time_point start = Clock::now();
        cpu.parallel_for(task_count, task);
        peak_rate = std::max(peak_rate, task_count * work_per_task / get_elapsed_seconds(start));
    }
    return peak_rate;
}

} // namespace

Metrics measure_hardware_limits(const CpuConfig& cpu) {
    constexpr int task_count = 128;
    const ProbeFunctions probes = select_probes(cpu.isa);
    const std::shared_ptr<Stream> stream = create_cpu_device(cpu)->create_stream();
    const Buffer<float> memory(*stream, task_count * floats_per_task);
    std::atomic<float> live_result = 0.5F;
    return {{"bandwidth", measure_peak_rate(cpu, task_count, 2 * sizeof(float) * floats_per_task,
                                            [&](int task) { probes.stream(memory.data() + task * floats_per_task); })},
            {"multiply_adds",
             measure_peak_rate(cpu, 4 * cpu.thread_count, 1.0 * iteration_count * chain_count * probes.lane_count,
                               [&](int) { live_result = std::min(0.5F, probes.compute(live_result)); })}};
}

} // namespace motes::bench
