#pragma once

#include "engine/descriptor.hpp"

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace motes {

inline constexpr std::size_t max_scene_bytes = std::size_t{64} << 20U;
inline constexpr Tick max_tick = 1'000'000'000'000;

/// Holds the complete state of a simulation at one tick.
struct Checkpoint {
    Tick tick = 0;
    ValueMap parameters;
    std::size_t applied_action_count = 0; ///< This counts the applied prefix of `Scene::actions`.
    std::uint64_t tick_action_count = 0;  ///< Each tool action on a tick gets its own random stream.
    std::shared_ptr<StateSnapshot> state;
};

/// Holds the initial conditions and the actions of a world. All members have been validated.
struct Scene {
    std::string name;
    std::string about; ///< Scene lists show this one-line description.
    std::string hint;  ///< The window shows this one-line instruction.
    const EngineDescriptor* engine = nullptr;
    std::uint64_t seed = 0;
    Tick ticks = 600;    ///< `motes run` advances this many ticks by default.
    ValueMap parameters; ///< Every parameter has a value.
    std::vector<Material> materials;
    std::vector<Action> actions; ///< Actions are sorted by tick.
    std::string view;            ///< An empty name selects the engine's default view.
    Camera camera;
    std::optional<Checkpoint> start_checkpoint; ///< This is set if the scene starts from a save.
    std::vector<Path> source_paths;             ///< The scene was read from these files.

    /// Replaying this scene leads from the world's origin to `start_checkpoint`, which includes all of its actions. It
    /// has no past of its own. Null if the past is unknown.
    std::shared_ptr<const Scene> past;

    /// For each tick, including those of `past`, the number of its last actions that are user edits. A branch drops
    /// later edits and keeps the other actions. The counts never affect a replay.
    std::map<Tick, std::size_t> edit_counts;

    Tick get_first_tick() const { return start_checkpoint ? start_checkpoint->tick : 0; }

    /// A scene has only one seed, so changing it invalidates the past.
    bool has_usable_past() const { return past != nullptr && past->seed == seed; }

    /// Returns this world as a scene without a `past`. It starts at the origin if the past is usable.
    Scene merge_past() const;

    /// Returns the remainder of this scene, starting at `checkpoint`, which must have been captured from it. Everything
    /// earlier becomes the `past` of the result.
    Scene slice_from_checkpoint(const Checkpoint& checkpoint) const;

    /// Applies the validated `changes` from the first tick on.
    void set_parameters(const ValueMap& changes);

    /// Throws InputError if the scene starts from a save, and `changes` would replace the saved world with a new one.
    void reject_state_reset(const ValueMap& changes) const;

    /// Applies each `--set KEY=VALUE`, where KEY is a parameter or `materials.NAME.KEY`.
    void apply_overrides(const NameList& assignments);
    void select_view(const std::string& view_name);
    std::string get_view_name(RendererType renderer_type) const;

    /// Sorts the actions by tick. If `is_new`, first adds an action for each `runs_on_load` tool that has none on tick
    /// 0.
    void normalize_actions(bool is_new);
};

/// Normalizes the case of the names in `material` that refer to `materials`, and then validates `material`.
void resolve_material(Material& material, const std::vector<Material>& materials, const EngineDescriptor& engine);

/// Throws InputError if `action` has an unknown tool or key, or a value out of range.
void validate_action(const Action& action, const EngineDescriptor& engine, const std::vector<Tool>& tools);

} // namespace motes
