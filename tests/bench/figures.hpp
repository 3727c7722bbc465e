#pragma once

#include "simulation/device_selector.hpp"

#include <map>
#include <string>

namespace motes::bench {

using Metrics = std::map<std::string, double>;

/// Returns the bytes read and written per second in a buffer larger than any cache, and the multiply-adds per second.
Metrics measure_hardware_limits(const CpuConfig& cpu);

/// Returns the seconds per tick in several configurations, the seconds per frame, stroke and seek, and the state size.
Metrics measure_operations(const Scene& scene);

/// Plays `scene` for `duration_seconds` of simulated time, as the window does. Returns the slowest seek within the last
/// ten seconds, and the peak size of the keyframes in memory and on disk.
Metrics measure_rewind(const Scene& scene, double duration_seconds, DeviceChoice device);

/// Prints the throughput of every CUDA engine as Markdown table rows. Throws if no GPU is available.
void print_gpu_rows();

/// Launches every kernel, briefly enough for compute-sanitizer. Throws if no GPU is available.
void run_gpu_checks();

} // namespace motes::bench
