#pragma once

#include "device/cuda.hpp"
#include "scene/scene.hpp"

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <utility>

namespace motes {

enum class DeviceChoice : std::uint8_t { automatic, cpu, cuda };

inline const NameList device_choice_names{"auto", "cpu", "cuda"};

/// Selects the device on which each world runs.
class DeviceSelector {
public:
    using GpuFactory = std::function<std::shared_ptr<Device>(CpuConfig)>;

    /// Throws InputError if `choice` is `cuda` and no GPU can be opened.
    DeviceSelector(const EngineList& engines, DeviceChoice choice, CpuConfig cpu_config,
                   GpuFactory create_gpu = create_cuda_device);

    DeviceChoice get_choice() const { return choice_; }

    /// Throws InputError if `choice` is `cuda` and no GPU can be opened.
    void set_choice(DeviceChoice choice);

    /// With the choice `automatic`, returns the GPU if `scene` fits in its memory and the engine's self-test scene
    /// gives the same hash there as on the CPU. A CPU-only engine always gets the CPU.
    std::shared_ptr<Device> select_device(const Scene& scene);

    /// Releases the GPU and changes the choice to `cpu`.
    void disable_gpu() {
        gpu_.reset();
        choice_ = DeviceChoice::cpu;
    }

    /// Returns and clears the reason why an installed GPU was not selected, or "" if there is none.
    std::string take_warning() { return std::exchange(warning_, {}); }

private:
    bool passes_gpu_self_test(const EngineDescriptor& engine);

    const EngineList* engines_;
    GpuFactory create_gpu_;
    DeviceChoice choice_ = DeviceChoice::cpu;
    std::shared_ptr<Device> cpu_;
    std::shared_ptr<Device> gpu_;
    std::map<std::string, bool> self_test_results_;
    std::string warning_;
    std::string open_error_; ///< This is reported once, for the first world that could have used the GPU.
};

} // namespace motes
