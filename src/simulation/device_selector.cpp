#include "simulation/device_selector.hpp"

#include "base/error.hpp"
#include "scene/scene_catalog.hpp"
#include "simulation/simulation.hpp"

namespace motes {

DeviceSelector::DeviceSelector(const EngineList& engines, DeviceChoice choice, CpuConfig cpu_config,
                               GpuFactory create_gpu)
    : engines_(&engines), create_gpu_(std::move(create_gpu)), cpu_(create_cpu_device(cpu_config)) {
    set_choice(choice);
}

void DeviceSelector::set_choice(DeviceChoice choice) {
    try {
        gpu_ = choice == DeviceChoice::cpu ? nullptr : create_gpu_(cpu_->get_cpu_config());
    } catch (const DeviceError& error) {
        if (choice == DeviceChoice::cuda) {
            throw InputError(std::string("cannot use the device cuda: ") + error.what());
        }
        if (dynamic_cast<const NoCudaError*>(&error) == nullptr) {
            open_error_ = std::string("using the CPU, because ") + error.what();
        }
    }
    choice_ = choice;
}

std::shared_ptr<Device> DeviceSelector::select_device(const Scene& scene) {
    if (scene.engine->is_cpu_only) {
        warning_ = choice_ == DeviceChoice::cuda ? scene.engine->name + " runs only on the CPU" : "";
        return cpu_;
    }
    if (gpu_ == nullptr) {
        warning_ = std::exchange(open_error_, {});
        return cpu_;
    }
    if (choice_ == DeviceChoice::cuda) {
        return gpu_;
    }
    try {
        validate_scene_resources(scene, *gpu_);
        if (passes_gpu_self_test(*scene.engine)) {
            return gpu_;
        }
        warning_ = "using the CPU, because the GPU self-test of engine " + quote_text(scene.engine->name) +
                   " gave a different hash";
    } catch (const InputError&) {
        warning_ = "using the CPU, because this world does not fit in GPU memory";
    } catch (const DeviceError& error) {
        warning_ = std::string("using the CPU, because ") + error.what();
        disable_gpu();
    }
    return cpu_;
}

bool DeviceSelector::passes_gpu_self_test(const EngineDescriptor& engine) {
    if (!self_test_results_.contains(engine.name)) {
        const Scene scene = load_self_test_scene(engine, *engines_);
        const auto compute_final_hash = [&](const std::shared_ptr<Device>& device) {
            Simulation simulation(scene, device);
            simulation.advance_ticks(scene.ticks);
            return simulation.compute_hash();
        };
        self_test_results_.emplace(engine.name, compute_final_hash(gpu_) == compute_final_hash(cpu_));
    }
    return self_test_results_.at(engine.name);
}

} // namespace motes
