#include "simulation/simulation.hpp"

#include "base/error.hpp"
#include "base/format.hpp"

#include <algorithm>
#include <cmath>
#include <new>
#include <utility>

#define XXH_STATIC_LINKING_ONLY
#include <xxhash.h>

namespace motes {
namespace {

/// Bounds the memory of the stats that are waiting to be reported.
constexpr Tick max_stats_row_count = 256;

/// Actions use their tick as the random stream ID, and no tick has this value.
constexpr std::uint64_t engine_stream = ~std::uint64_t{0};

/// Actions that need at most this many bytes skip the free memory query, which would cost more than they do.
constexpr std::size_t memory_check_threshold = std::size_t{1} << 20U;

/// Converts std::bad_alloc to InputError. Limits such as `ulimit -v` are detected only when an allocation fails.
template <class Function> auto run_allocation(std::size_t required_bytes, Function function) {
    try {
        return function();
    } catch (const std::bad_alloc&) {
        throw InputError(format_text("this world needs {} of memory, but the allocation failed; reduce its size",
                                     format_byte_count(required_bytes)));
    }
}

void validate_names(const Scene& scene, const ValueMap& parameters, const Action& action = {}) {
    if (scene.engine->validate_names != nullptr) {
        scene.engine->validate_names(parameters, scene.materials, action);
    }
}

bool needs_rebuild(const EngineDescriptor& engine, const ValueMap& old_params, const ValueMap& new_parameters) {
    return std::ranges::any_of(engine.parameters, [&](const Setting& param) {
        return param.requires_rebuild && old_params.at(param.name) != new_parameters.at(param.name);
    });
}

} // namespace

std::string format_byte_count(std::size_t byte_count) {
    const double mebibytes = static_cast<double>(byte_count) / (1U << 20U);
    return mebibytes < 1024 ? format_text("{:.0f} MiB", std::ceil(mebibytes))
                            : format_text("{:.1f} GiB", mebibytes / 1024);
}

void require_free_memory(std::size_t required_bytes, const Device& device) {
    if (const std::size_t free_bytes = device.get_free_bytes(); required_bytes > free_bytes) {
        throw InputError(format_text("this world needs {} of memory and {} is free; reduce its size",
                                     format_byte_count(required_bytes), format_byte_count(free_bytes)));
    }
}

void validate_scene_resources(const Scene& scene, const Device& device) {
    const EngineDescriptor& engine = *scene.engine;
    const std::vector<Tool> tools = engine.create_tools(scene.materials);
    ValueMap parameters = scene.parameters;
    std::size_t peak_bytes = engine.estimate_memory(parameters);
    with_error_context(scene.name, [&] { validate_names(scene, parameters); });
    for (const Action& action : scene.actions) {
        const auto validate_action_names = [&](const ValueMap& current_params) {
            with_error_context(format_text("{}, at tick {}", scene.name, action.tick),
                               [&] { validate_names(scene, current_params, action); });
        };
        if (action.tool.empty()) {
            ValueMap new_parameters = merge_values(parameters, action.values);
            if (needs_rebuild(engine, parameters, new_parameters)) {
                validate_action_names(new_parameters);
                peak_bytes =
                    std::max(peak_bytes, engine.estimate_memory(parameters) + engine.estimate_memory(new_parameters));
            }
            parameters = std::move(new_parameters);
        } else {
            validate_action_names(parameters);
            peak_bytes = std::max(peak_bytes, estimate_action_memory(action, tools));
        }
    }
    require_free_memory(peak_bytes, device);
}

Simulation::Simulation(Scene scene, const std::shared_ptr<Device>& device, const Checkpoint* start_checkpoint)
    : scene_(std::move(scene)), tools_(scene_.engine->create_tools(scene_.materials)),
      engine_(nullptr, EngineDeleter{device->create_stream()}) {
    validate_scene_resources(scene_, *device);
    start_checkpoint =
        start_checkpoint == nullptr && scene_.start_checkpoint ? &*scene_.start_checkpoint : start_checkpoint;
    parameters_ = start_checkpoint == nullptr ? scene_.parameters : start_checkpoint->parameters;
    const Random random = Random(scene_.seed).derive_stream(engine_stream);
    run_allocation(scene_.engine->estimate_memory(parameters_), [&] {
        engine_.reset(scene_.engine->create_engine(*get_stream(), parameters_, scene_.materials, random).release());
        if (start_checkpoint != nullptr) {
            with_error_context(scene_.name, [&] { read_checkpoint(*start_checkpoint); });
        }
    });
    for (const Action& action : scene_.actions) {
        engine_->register_action_stats(action);
    }
    apply_due_actions();
}

void Simulation::set_display_state(const DisplayState& display) {
    display_options_ = display.options;
    engine_->set_parameters(get_displayed_parameters());
    engine_->set_display_actions(display.actions);
}

Checkpoint Simulation::capture_checkpoint(std::size_t memory_limit, const std::shared_ptr<PagePool>& pool) const {
    const auto state = std::make_shared<StateSnapshot>(memory_limit, pool);
    state->capture_fields(get_fields());
    return {tick_, parameters_, next_action_index_, tick_action_count_, state};
}

void Simulation::restore_checkpoint(const Checkpoint& checkpoint, std::vector<Action> actions) {
    change_parameters(checkpoint.parameters);
    scene_.actions = std::move(actions);
    read_checkpoint(checkpoint);
    apply_due_actions();
}

void Simulation::read_checkpoint(const Checkpoint& checkpoint) {
    checkpoint.state->restore_fields(engine_->get_fields());
    engine_->finish_restore(checkpoint.tick);
    tick_ = checkpoint.tick;
    next_action_index_ = checkpoint.applied_action_count;
    tick_action_count_ = checkpoint.tick_action_count;
}

void Simulation::advance_ticks(Tick tick_count, const TickSink& on_tick) {
    const Tick target_tick = tick_ + tick_count;
    StatsTable stats;
    while (tick_ < target_tick) {
        Tick stop_tick = on_tick ? std::min(target_tick, tick_ + max_stats_row_count) : target_tick;
        if (next_action_index_ < scene_.actions.size()) {
            stop_tick = std::min(stop_tick, scene_.actions[next_action_index_].tick);
        }
        stats.clear();
        engine_->advance_ticks(stop_tick - tick_, on_tick ? &stats : nullptr);
        for (Tick index = 0; index + 1 < std::ssize(stats); ++index) {
            on_tick(tick_ + index + 1, stats[index]);
        }
        tick_ = stop_tick;
        tick_action_count_ = 0;
        const std::size_t previous_action_index = next_action_index_;
        apply_due_actions();
        if (on_tick) {
            on_tick(tick_, next_action_index_ == previous_action_index ? stats.back() : engine_->get_stats());
        }
    }
    get_stream()->synchronize();
}

void Simulation::apply_action(Action action) {
    validate_action(action, *scene_.engine, tools_);
    action.tick = tick_;

    const auto inserted = scene_.actions.insert(
        scene_.actions.begin() + static_cast<std::ptrdiff_t>(next_action_index_), std::move(action));
    try {
        apply_due_actions();
    } catch (const InputError&) {
        scene_.actions.erase(inserted);
        throw;
    }
}

std::uint64_t Simulation::compute_hash() const {
    XXH3_state_t state{};
    XXH3_64bits_reset(&state);
    XXH3_64bits_update(&state, &tick_, sizeof tick_);
    const ChunkSink hash_chunk = [&](std::span<const std::byte> chunk) {
        XXH3_64bits_update(&state, chunk.data(), chunk.size());
    };
    for (const Field& field : get_fields()) {
        if (field.options.role == FieldRole::physics) {
            send_values(hash_chunk, field.layout.shape);
            field.read_chunks(hash_chunk);
        }
    }
    return XXH3_64bits_digest(&state);
}

void Simulation::execute_action(const Action& action) {
    if (!action.tool.empty()) {
        const std::size_t required_bytes = estimate_action_memory(action, tools_);
        if (required_bytes > memory_check_threshold) {
            require_free_memory(required_bytes, get_device());
        }
        const Random random =
            Random(scene_.seed).derive_stream(static_cast<std::uint64_t>(tick_)).derive_stream(tick_action_count_);
        run_allocation(required_bytes, [&] { engine_->apply_action(action, random); });
        ++tick_action_count_;
        return;
    }
    change_parameters(merge_values(parameters_, action.values));
}

void Simulation::change_parameters(ValueMap new_parameters) {
    const std::size_t required_bytes = scene_.engine->estimate_memory(new_parameters);
    if (needs_rebuild(*scene_.engine, parameters_, new_parameters)) {
        validate_names(scene_, new_parameters);
        require_free_memory(required_bytes, get_device());
    }
    run_allocation(required_bytes, [&] { engine_->set_parameters(merge_values(new_parameters, display_options_)); });
    parameters_ = std::move(new_parameters);
}

void Simulation::apply_due_actions() {
    for (; next_action_index_ < scene_.actions.size() && scene_.actions[next_action_index_].tick <= tick_;
         ++next_action_index_) {
        execute_action(scene_.actions[next_action_index_]);
    }
}

} // namespace motes
