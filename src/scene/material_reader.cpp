#include "scene/material_reader.hpp"

#include "base/assets.hpp"
#include "base/format.hpp"
#include "scene/scene.hpp"
#include "scene/toml_document.hpp"

#include <cctype>
#include <map>

namespace motes {
namespace {

constexpr std::size_t max_name_bytes = 40;

using MaterialList = std::vector<Material>;

/// Valid names need no quoting in CSV, and spreadsheets do not interpret them as formulas.
bool is_material_name(std::string_view name) {
    const auto is_letter = [](unsigned char byte) { return std::isalpha(byte) != 0 || byte >= 0x80; };
    const auto is_allowed = [&](unsigned char byte) {
        return is_letter(byte) || std::isdigit(byte) != 0 || byte == '-' || byte == '_' || byte == ' ';
    };
    return !name.empty() && name.size() <= max_name_bytes && is_letter(name.front()) &&
           std::ranges::all_of(name, is_allowed);
}

std::vector<ValueMap> read_reactions(const TomlDocument& document, const toml::node& node,
                                     const EngineDescriptor& engine) {
    if (!node.is_array()) {
        document.throw_error(node,
                             R"(reactions must be a list of tables, such as [{ with = "water", becomes = "steam" }])");
    }
    std::vector<ValueMap> reactions;
    for (const toml::node& reaction : *node.as_array()) {
        reactions.push_back(
            document.read_values(document.require_table(reaction, "reactions"), engine.reaction_keys, "reaction key"));
    }
    return reactions;
}

/// If `name` is a `bundled` material, the keys that `node` omits are inherited from that material.
Material read_material(const TomlDocument& document, std::string_view name, const toml::node& node,
                       const EngineDescriptor& engine, const MaterialList& bundled) {
    const toml::table& entries = document.require_table(node, name);
    const NameList other_keys = engine.reaction_keys.empty() ? NameList{"inherit"} : NameList{"inherit", "reactions"};
    const ValueMap values = document.read_values(entries, engine.material_keys, "key", other_keys);
    const auto base = find_typed_name(bundled, name, &Material::name);
    Material material = base == bundled.end() ? Material{std::string(name)} : *base;
    const toml::node* inherit = TomlDocument::find_entry(entries, "inherit");
    if (inherit != nullptr &&
        !std::get<bool>(document.read_value(*inherit, {.name = "inherit", .type = Setting::Type::toggle}))) {
        std::erase_if(material.values, [&](const auto& entry) {
            return !find_by_name(engine.material_keys, "key", entry.first).is_appearance;
        });
        material.reactions.clear();
    }
    material.values = merge_values(material.values, values);
    if (const toml::node* reactions = TomlDocument::find_entry(entries, "reactions")) {
        material.reactions = read_reactions(document, *reactions, engine);
    }
    return material;
}

/// Adds the materials of `document` to `materials`, replacing any element with the same name.
MaterialList read_materials(TomlDocument& document, const EngineDescriptor& engine, MaterialList materials,
                            const MaterialList& bundled) {
    const toml::node* table = TomlDocument::find_entry(document.get_root(), "materials");
    if (table == nullptr) {
        return materials;
    }
    // A TOML table is unordered, and the panel lists materials in file order.
    std::multimap<toml::source_position, std::pair<std::string_view, const toml::node*>> entries;
    for (const auto& [key, node] : document.require_table(*table, "materials")) {
        entries.insert({node.source().begin, {key.str(), &node}});
    }
    const NameList tool_names = get_names(engine.create_tools({}));
    std::map<std::size_t, const toml::node*> nodes_by_index;
    for (const auto& [name, node] : std::views::values(entries)) {
        document.set_error_prefix("material " + quote_text(name) + ": ");
        if (!is_material_name(name) || name == "tick" || std::ranges::contains(tool_names, name)) {
            document.throw_error(*node, format_text("the name is invalid or reserved; choose a name that is a letter, "
                                                    "then letters, digits, spaces, - or _, up to {} bytes",
                                                    max_name_bytes));
        }
        Material material = read_material(document, name, *node, engine, bundled);
        const auto index =
            static_cast<std::size_t>(std::ranges::find(materials, material.name, &Material::name) - materials.begin());
        if (!nodes_by_index.emplace(index, node).second) {
            document.throw_error(*node, "the name is defined twice, in different letter case");
        }
        if (index == engine.max_material_count) {
            document.throw_error(
                *node,
                format_text("material count {} exceeds the limit of {} for engine {} (bundled materials included)",
                            index + 1, engine.max_material_count, quote_text(engine.name)));
        }
        materials.resize(std::max(materials.size(), index + 1));
        materials[index] = std::move(material);
    }
    for (const auto& [index, node] : nodes_by_index) {
        document.set_error_prefix("material " + quote_text(materials[index].name) + ": ");
        document.with_location(*node, [&] { resolve_material(materials[index], materials, engine); });
    }
    document.set_error_prefix("");
    return materials;
}

MaterialList read_bundled_materials(const EngineDescriptor& engine) {
    const auto asset = get_assets().find("assets/materials/" + engine.name + ".toml");
    if (asset == get_assets().end()) {
        return {};
    }
    TomlDocument document(asset->second, std::string(asset->first));
    return read_materials(document, engine, {}, {});
}

/// A save must open even if it leaves no capacity for a newer bundled `material`, which is then skipped.
void add_if_missing(MaterialList& materials, const Material& material, const EngineDescriptor& engine) {
    if (std::ranges::contains(materials, material.name, &Material::name) ||
        materials.size() == engine.max_material_count) {
        return;
    }
    materials.push_back(material);
    try {
        engine.validate_material(materials.back(), materials);
    } catch (const InputError&) {
        materials.pop_back(); // The save already has the maximum number of materials of this kind.
    }
}

} // namespace

MaterialList read_scene_materials(TomlDocument& document, const EngineDescriptor& engine, bool is_save) {
    const MaterialList bundled = read_bundled_materials(engine);
    if (!is_save) {
        return read_materials(document, engine, bundled, bundled);
    }
    // The saved state holds material indices, so materials that are newer than the save are appended.
    MaterialList materials = read_materials(document, engine, {}, {});
    for (const Material& material : bundled) {
        add_if_missing(materials, material, engine);
    }
    return materials;
}

} // namespace motes
