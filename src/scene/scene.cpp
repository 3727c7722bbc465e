#include "scene/scene.hpp"

#include "base/error.hpp"
#include "base/format.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace motes {
namespace {

/// `path` is "NAME.KEY". Returns the material that was changed.
Material& override_material(Scene& scene, std::string_view path, std::string_view text) {
    const std::size_t dot_index = path.rfind('.');
    if (dot_index == std::string_view::npos) {
        throw InputError("expected materials.NAME.KEY, not " + quote_text("materials." + std::string(path)));
    }
    if (scene.start_checkpoint) {
        throw InputError(format_text("cannot change materials.{}: the materials of a save are read-only",
                                     escape_control_characters(path)));
    }
    std::string_view name = path.substr(0, dot_index);
    name = name.size() > 2 && name.starts_with('"') && name.ends_with('"') ? name.substr(1, name.size() - 2) : name;
    Material& material = scene.materials[&resolve_name(scene.materials, "material", name) - scene.materials.data()];
    const Setting& key = resolve_name(scene.engine->material_keys, "material key", path.substr(dot_index + 1));
    material.values[key.name] = key.parse_value(text);
    return material;
}

void resolve_material_names(ValueMap& values, const SettingList& keys, const std::vector<Material>& materials) {
    for (auto& [key, value] : values) {
        if (!find_by_name(keys, "key", key).is_material_reference) {
            continue;
        }
        auto* single_name = std::get_if<std::string>(&value);
        for (std::string& name :
             single_name != nullptr ? std::span(single_name, 1) : std::span(std::get<NameList>(value))) {
            const auto match = find_typed_name(materials, name, &Material::name);
            name = match == materials.end() ? name : match->name;
        }
    }
}

} // namespace

void resolve_material(Material& material, const std::vector<Material>& materials, const EngineDescriptor& engine) {
    resolve_material_names(material.values, engine.material_keys, materials);
    for (ValueMap& reaction : material.reactions) {
        resolve_material_names(reaction, engine.reaction_keys, materials);
    }
    engine.validate_material(material, materials);
}

Scene Scene::merge_past() const {
    Scene merged = *this;
    merged.past.reset();
    if (has_usable_past()) {
        merged.parameters = past->parameters;
        merged.start_checkpoint = past->start_checkpoint;
        merged.actions.insert_range(merged.actions.begin(), past->actions);
        // Actions on the saved tick, such as those from `--set`, were added to the save, so they count as edits.
        if (const auto added_count = std::ranges::count(actions, get_first_tick(), &Action::tick); added_count > 0) {
            merged.edit_counts[get_first_tick()] += added_count;
        }
    } else if (past != nullptr) {
        merged.edit_counts.clear();
    }
    return merged;
}

Scene Scene::slice_from_checkpoint(const Checkpoint& checkpoint) const {
    Scene sliced = merge_past();
    std::vector<Action> applied_actions = std::exchange(sliced.actions, {});
    const auto earlier_scene = std::make_shared<Scene>(sliced);
    sliced.actions.assign_range(std::span(actions).subspan(checkpoint.applied_action_count));
    applied_actions.resize(applied_actions.size() - sliced.actions.size());
    earlier_scene->actions = std::move(applied_actions);
    earlier_scene->edit_counts.clear();
    sliced.past = earlier_scene;
    sliced.parameters = checkpoint.parameters;
    sliced.start_checkpoint = checkpoint;
    sliced.start_checkpoint->applied_action_count = 0;
    return sliced;
}

void Scene::set_parameters(const ValueMap& changes) {
    if (!start_checkpoint) {
        parameters = merge_values(parameters, changes);
    } else if (!changes.empty()) {
        // The saved state is valid only for the saved parameters, so the engine applies the change as an action.
        const auto is_after_initial_settings = [&](const Action& action) {
            return action.tick > start_checkpoint->tick || !action.tool.empty();
        };
        actions.insert(std::ranges::find_if(actions, is_after_initial_settings),
                       {.tick = start_checkpoint->tick, .values = changes});
    }
}

void Scene::reject_state_reset(const ValueMap& changes) const {
    for (const auto& [key, value] : changes) {
        if (start_checkpoint && find_by_name(engine->parameters, "parameter", key).resets_state &&
            value != parameters.at(key)) {
            throw InputError(
                format_text("changing {} from {} to {} would discard the saved world; set it on a new scene instead",
                            key, format_value(parameters.at(key)), format_value(value)));
        }
    }
}

void Scene::apply_overrides(const NameList& assignments) {
    constexpr std::string_view material_prefix = "materials.";
    with_error_context("--set", [&] {
        std::set<Material*> changed_materials;
        for (const std::string_view assignment : assignments) {
            const std::size_t equals_index = assignment.find('=');
            if (equals_index == std::string_view::npos) {
                throw InputError("expected KEY=VALUE, not " + quote_text(assignment));
            }
            const std::string_view key = trim_whitespace(assignment.substr(0, equals_index));
            const std::string_view text = assignment.substr(equals_index + 1);
            if (is_same_name(key.substr(0, material_prefix.size()), material_prefix)) {
                changed_materials.insert(&override_material(*this, key.substr(material_prefix.size()), text));
            } else {
                const Setting& setting = resolve_name(engine->parameters, "parameter", key);
                const ValueMap changes{{setting.name, setting.parse_value(text)}};
                reject_state_reset(changes);
                set_parameters(changes);
            }
        }
        // Materials are validated after all assignments, because some keys are valid only in pairs.
        for (Material* material : changed_materials) {
            with_error_context("material " + quote_text(material->name),
                               [&] { resolve_material(*material, materials, *engine); });
        }
    });
}

void Scene::select_view(const std::string& view_name) {
    const auto match = find_typed_name(engine->views, view_name);
    if (match == engine->views.end()) {
        throw make_unknown_name_error("view", view_name, engine->views);
    }
    view = *match;
}

std::string Scene::get_view_name(RendererType renderer_type) const {
    if (!view.empty()) {
        return view;
    }
    return renderer_type == RendererType::software && !engine->software_view.empty() ? engine->software_view
                                                                                     : engine->views.front();
}

void Scene::normalize_actions(bool is_new) {
    for (const Tool& tool : engine->create_tools(materials)) {
        const auto is_initial_use = [&](const Action& action) { return action.tick == 0 && action.tool == tool.name; };
        if (tool.runs_on_load && is_new && std::ranges::none_of(actions, is_initial_use)) {
            actions.push_back({.tool = tool.name});
        }
    }
    std::ranges::stable_sort(actions, {}, &Action::tick);
}

void validate_action(const Action& action, const EngineDescriptor& engine, const std::vector<Tool>& tools) {
    const Tool* tool = action.tool.empty() ? nullptr : &find_by_name(tools, "tool", action.tool);
    const SettingList settings = tool == nullptr ? engine.parameters : tool->get_all_settings();
    for (const auto& [key, value] : action.values) {
        find_by_name(settings, "key", key).validate_value(value);
    }
    if (tool != nullptr) {
        tool->validate_required_arguments(action.values);
    }
}

} // namespace motes
