#include "scene/scene_reader.hpp"

#include "base/error.hpp"
#include "base/format.hpp"
#include "scene/material_reader.hpp"
#include "scene/toml_document.hpp"
#include "schema/schema.hpp"
#include "schema/shapes.hpp"

#include <algorithm>
#include <map>

namespace motes {
namespace {

struct SceneHeader {
    std::string engine;
    std::string about;
    std::string hint;
    std::string save;
};

const Schema<SceneHeader>& get_header_schema() {
    static const Schema<SceneHeader> schema{
        make_field(&SceneHeader::engine, "engine"), make_field(&SceneHeader::about, "about"),
        make_field(&SceneHeader::hint, "hint"), make_field(&SceneHeader::save, "save")};
    return schema;
}

Setting make_tick_setting(std::string name, Tick start_tick = 0) {
    return {.name = std::move(name),
            .type = Setting::Type::integer,
            .min = static_cast<double>(start_tick),
            .max = static_cast<double>(start_tick + max_tick)};
}

class ActionReader {
public:
    ActionReader(const TomlDocument& document, const Scene& scene, Tick start_tick)
        : document_(document), start_tick_(start_tick), engine_(*scene.engine),
          tools_(engine_.create_tools(scene.materials)) {
        for (const Tool& tool : tools_) {
            const SettingList& arguments = arguments_[tool.name] = tool.get_all_settings();
            all_arguments_.append_range(arguments);
        }
    }

    Action read_action(const toml::node& node) const {
        const toml::table& entries = document_.require_table(node, "actions");
        Action action{.tick = start_tick_};
        if (const toml::node* tick = TomlDocument::find_entry(entries, "tick")) {
            action.tick = static_cast<Tick>(
                std::get<double>(document_.read_value(*tick, make_tick_setting("tick", start_tick_))));
        }
        const toml::node* set = TomlDocument::find_entry(entries, "set");
        const toml::node* tool = TomlDocument::find_entry(entries, "tool");
        if (set != nullptr && tool == nullptr) {
            document_.read_values(entries, {}, "key", {"tick", "set"});
            action.values =
                document_.read_values(document_.require_table(*set, "set"), engine_.parameters, "parameter");
        } else if (tool != nullptr && set == nullptr) {
            read_tool(entries, *tool, action);
        } else {
            document_.read_values(entries, all_arguments_, "key",
                                  {"tick", "set", "tool"}); // A misspelled key is reported first.
            document_.throw_error(node, "an action needs either tool or set");
        }
        return action;
    }

private:
    void read_tool(const toml::table& entries, const toml::node& name, Action& action) const {
        const auto typed_name =
            std::get<std::string>(document_.read_value(name, {.name = "tool", .type = Setting::Type::text}));
        const Tool& tool = *document_.with_location(name, [&] { return &resolve_name(tools_, "tool", typed_name); });
        action.tool = tool.name;
        action.values = document_.read_values(entries, arguments_.at(tool.name), "key", {"tick", "tool"});
        document_.with_location(entries, [&] { tool.validate_required_arguments(action.values); });
    }

    const TomlDocument& document_;
    Tick start_tick_;
    const EngineDescriptor& engine_;
    std::vector<Tool> tools_;
    std::map<std::string, SettingList> arguments_;
    SettingList all_arguments_;
};

void read_actions(const TomlDocument& document, const toml::node& actions, Tick start_tick, Scene& scene) {
    if (!actions.is_array()) {
        document.throw_error(actions, "start each action with [[actions]], in double brackets");
    }
    const ActionReader reader(document, scene, start_tick);
    for (const toml::node& node : *actions.as_array()) {
        scene.actions.push_back(reader.read_action(node));
    }
}

void read_view(const TomlDocument& document, const toml::node& view, Scene& scene) {
    const SettingList settings{
        {.name = "name", .type = Setting::Type::choice, .choices = scene.engine->views},
        {.name = "center", .type = Setting::Type::point, .min = -max_coordinate, .max = max_coordinate},
        {.name = "zoom", .min = Camera::min_zoom, .max = Camera::max_zoom},
        {.name = "yaw", .min = -360, .max = 360},
        {.name = "pitch", .min = Camera::min_pitch, .max = Camera::max_pitch},
    };
    const ValueMap values = document.read_values(document.require_table(view, "view"), settings, "view key");
    scene.view = get_value_or(values, "name", scene.view);
    scene.camera.zoom = get_value_or(values, "zoom", scene.camera.zoom);
    scene.camera.yaw = get_value_or(values, "yaw", scene.camera.yaw);
    scene.camera.pitch = get_value_or(values, "pitch", scene.camera.pitch);
    if (values.contains("center")) {
        scene.camera.center = std::get<Vec2>(values.at("center"));
    }
}

/// Returns the referenced save or the engine's defaults, which the rest of `document` then modifies.
Scene read_base_scene(TomlDocument& document, const EngineDescriptor& engine, const std::string& save_name,
                      const SceneLoadContext& context) {
    const toml::table& root = document.get_root();
    if (const toml::node* key = TomlDocument::find_entry(root, "save")) {
        if (!context.read_save || TomlDocument::find_entry(root, "materials") != nullptr) {
            document.throw_error(*key, "only a scene file with no materials of its own can start from a save");
        }
        Scene scene = document.with_location(*key, [&] { return context.read_save(save_name); });
        if (scene.engine != &engine) {
            document.throw_error(*key,
                                 format_text("the save has engine {}, expected {}", scene.engine->name, engine.name));
        }
        return scene;
    }
    Scene scene{.engine = &engine, .parameters = get_default_values(engine.parameters)};
    scene.materials = read_scene_materials(document, engine, context.saved_tick.has_value());
    return scene;
}

} // namespace

ValueMap parse_values(std::string_view toml, const std::string& source_name, const SettingList& settings) {
    const TomlDocument document(toml, source_name);
    return document.read_values(document.get_root(), settings, "key");
}

Scene parse_scene(std::string_view toml, const std::string& source_name, const EngineList& engines,
                  const SceneLoadContext& context) {
    TomlDocument document(toml, source_name, context.read_image, context.save_version);
    const toml::table& root = document.get_root();
    const SceneHeader header = get_header_schema().read_values(document.read_values(
        root, get_header_schema().get_settings(), "key", {"seed", "ticks", "params", "materials", "actions", "view"}));
    const toml::node* engine = TomlDocument::find_entry(root, "engine");
    if (engine == nullptr) {
        document.throw_error(root,
                             format_text("no engine is specified; start with engine = \"{}\"", engines.front().name));
    }

    const EngineDescriptor& descriptor =
        *document.with_location(*engine, [&] { return &resolve_name(engines, "engine", header.engine); });
    Scene scene = read_base_scene(document, descriptor, header.save, context);
    scene.name = source_name;
    scene.about = header.about;
    scene.hint = header.hint;

    if (const toml::node* seed = TomlDocument::find_entry(root, "seed")) {
        // The seed bypasses Setting, which stores numbers as doubles with only 53 bits of precision.
        if (!seed->is_integer() || seed->as_integer()->get() < 0) {
            document.throw_error(*seed, "seed must be a whole number, 0 or more");
        }
        scene.seed = static_cast<std::uint64_t>(seed->as_integer()->get());
    }
    if (const toml::node* ticks = TomlDocument::find_entry(root, "ticks")) {
        scene.ticks = static_cast<Tick>(std::get<double>(document.read_value(*ticks, make_tick_setting("ticks"))));
    }
    if (const toml::node* parameters = TomlDocument::find_entry(root, "params")) {
        const ValueMap values =
            document.read_values(document.require_table(*parameters, "params"), scene.engine->parameters, "parameter");
        document.with_location(*parameters, [&] { scene.reject_state_reset(values); });
        scene.set_parameters(values);
    }
    if (const toml::node* actions = TomlDocument::find_entry(root, "actions")) {
        read_actions(document, *actions, context.saved_tick.value_or(scene.get_first_tick()), scene);
    }
    if (const toml::node* view = TomlDocument::find_entry(root, "view")) {
        read_view(document, *view, scene);
    }
    scene.normalize_actions(!scene.start_checkpoint && !context.saved_tick);
    return scene;
}

} // namespace motes
