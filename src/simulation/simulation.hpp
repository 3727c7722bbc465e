#pragma once

#include "simulation/display_state.hpp"
#include "state/exported_array.hpp"

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

namespace motes {

/// Formats `byte_count` in MiB or GiB, for example "72 MiB".
std::string format_byte_count(std::size_t byte_count);

/// Throws InputError unless `device` has `required_bytes` of free memory.
void require_free_memory(std::size_t required_bytes, const Device& device);

/// Throws InputError if, at any tick, `scene` uses a name that its parameters do not define or exceeds the free memory
/// of `device`.
void validate_scene_resources(const Scene& scene, const Device& device);

/// Runs a scene on a device. Every applied action is added to the scene, so replaying the scene always reproduces the
/// state.
class Simulation {
public:
    using TickSink = std::function<void(Tick, const Stats&)>;

    /// Starts at the scene's first tick, or at `start_checkpoint`, and applies the actions of that tick.
    Simulation(Scene scene, const std::shared_ptr<Device>& device, const Checkpoint* start_checkpoint = nullptr);

    /// Calls `on_tick`, if set, with the stats of every tick reached, after that tick's actions.
    void advance_ticks(Tick tick_count, const TickSink& on_tick = {});

    /// Applies `action` at the current tick. If it throws InputError, the state is unchanged.
    void apply_action(Action action);

    /// Changes rendering only. The scene, checkpoints and the hash are unaffected.
    void set_display_state(const DisplayState& display);

    /// State beyond `memory_limit` bytes is stored on disk.
    Checkpoint capture_checkpoint(std::size_t memory_limit,
                                  const std::shared_ptr<PagePool>& pool = std::make_shared<PagePool>()) const;

    // For both functions, the actions already applied must be a prefix of `actions`.
    void restore_checkpoint(const Checkpoint& checkpoint, std::vector<Action> actions);
    void replace_actions(std::vector<Action> actions) { scene_.actions = std::move(actions); }

    Tick get_tick() const { return tick_; }
    const Scene& get_scene() const { return scene_; }
    const ValueMap& get_parameters() const { return parameters_; }
    ValueMap get_displayed_parameters() const { return merge_values(parameters_, display_options_); }
    const std::vector<Tool>& get_tools() const { return tools_; }
    const Engine& get_engine() const { return *engine_; }
    const Device& get_device() const { return get_stream()->get_device(); }
    std::shared_ptr<Device> get_shared_device() const { return get_stream()->get_device().shared_from_this(); }
    const std::shared_ptr<Stream>& get_stream() const { return engine_.get_deleter().stream; }

    /// Returns the table of the state, for reading.
    FieldList get_fields() const { return engine_->get_fields(); }
    std::vector<ExportedArray> export_arrays() const { return export_dumped_fields(get_fields()); }

    /// Hashes the tick and the physics fields.
    std::uint64_t compute_hash() const;

private:
    /// This deleter holds the stream, so that the stream outlives the engine even during move assignment.
    struct EngineDeleter {
        std::shared_ptr<Stream> stream;
        void operator()(Engine* engine) const { delete engine; }
    };

    void read_checkpoint(const Checkpoint& checkpoint);
    void change_parameters(ValueMap new_parameters);
    void execute_action(const Action& action);
    void apply_due_actions();

    Scene scene_;
    ValueMap parameters_;
    ValueMap display_options_;
    std::vector<Tool> tools_;
    std::unique_ptr<Engine, EngineDeleter> engine_;
    Tick tick_ = 0;
    std::size_t next_action_index_ = 0;
    std::uint64_t tick_action_count_ = 0;
};

} // namespace motes
