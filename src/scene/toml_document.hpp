#pragma once

// Only the scene and material readers include this, because toml++ is slow to compile.

#include "base/error.hpp"
#include "graphics/codecs/codecs.hpp"
#include "scene/toml_depth.hpp"
#include "scene/toml_hints.hpp"

#include <algorithm>

#define TOML_MAX_NESTED_VALUES 32
#define TOML_ENABLE_FORMATTERS 0
// Invalid input can trigger toml++'s assertions. With them disabled, it reports a parse error.
#define TOML_ASSERT(condition) static_cast<void>(0)
#include "base/format.hpp"
#include "scene/toml_patched.hpp"

namespace motes {

static_assert(TOML_MAX_NESTED_VALUES == max_toml_depth);

/// Holds a parsed TOML document. Its error messages include the source name and line number.
class TomlDocument {
public:
    using ImageReader = std::function<std::string(const std::string& name)>;

    TomlDocument(std::string_view text, std::string source_name, ImageReader read_image = {},
                 std::optional<std::uint32_t> save_version = {})
        : source_name_(std::move(source_name)), read_image_(std::move(read_image)), save_version_(save_version) {
        if (const auto line = find_deep_key(text)) {
            throw_error(*line, format_text("a key is nested deeper than the limit of {} levels", max_toml_depth));
        }
        if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
            throw_error(1, "this file is UTF-16; save it as UTF-8");
        }
        try {
            root_ = toml::parse(text);
        } catch (const toml::parse_error& error) {
            const std::string fix = suggest_syntax_fix(text, error.source().begin.line);
            throw_error(error.source().begin.line, "not valid TOML: " + escape_control_characters(error.description()) +
                                                       (fix.empty() ? "" : "; " + fix));
        }
    }

    const toml::table& get_root() const { return root_; }

    /// Returns the entry whose key is `key` in any letter case, or null.
    static const toml::node* find_entry(const toml::table& entries, std::string_view key) {
        for (const auto& [typed_key, node] : entries) {
            if (is_same_name(typed_key.str(), key)) {
                return &node;
            }
        }
        return nullptr;
    }

    /// Every later error message has `prefix` after its location.
    void set_error_prefix(std::string prefix) { error_prefix_ = std::move(prefix); }

    template <class Function> auto with_location(const toml::node& node, Function function) const {
        try {
            return function();
        } catch (const InputError& error) {
            throw_error(node.source().begin.line, error.what());
        }
    }

    [[noreturn]] void throw_error(const toml::node& node, const std::string& message) const {
        throw_error(node.source().begin.line, message);
    }

    const toml::table& require_table(const toml::node& node, std::string_view name) const {
        if (!node.is_table()) {
            throw_error(node, format_text("{} must be a table", quote_text(name)));
        }
        return *node.as_table();
    }

    Value read_value(const toml::node& node, const Setting& setting) const {
        return with_location(node, [&] {
            Value result = convert_node(node, setting);
            if (setting.type == Setting::Type::image && node.is_string() && read_image_) {
                result = load_image(std::get<std::string>(result));
            }
            if (save_version_ && setting.migrate_value != nullptr) {
                setting.migrate_value(result, *save_version_);
            }
            setting.normalize_value(result);
            setting.validate_value(result);
            return result;
        });
    }

    /// Reads every entry except `other_keys`, which the caller reads. `key_label` names the kind of key in errors.
    ValueMap read_values(const toml::table& entries, const SettingList& settings, std::string_view key_label,
                         std::vector<std::string> other_keys = {}) const {
        ValueMap result;
        std::vector<const std::string*> seen_names;
        for (const auto& [key, node] : entries) {
            const auto setting = find_typed_name(settings, key.str(), &Setting::name);
            const auto other = find_typed_name(other_keys, key.str());
            if (setting == settings.end() && other == other_keys.end()) {
                other_keys.append_range(get_names(settings));
                throw_error(node, make_unknown_name_error(key_label, key.str(), other_keys).what());
            }
            const std::string* name = setting == settings.end() ? &*other : &setting->name;
            if (std::ranges::contains(seen_names, name)) {
                throw_error(node, format_text("the {} {} is given twice, in different letter case", key_label,
                                              quote_text(*name)));
            }
            seen_names.push_back(name);
            if (setting != settings.end()) {
                result[*name] = read_value(node, *setting);
            }
        }
        return result;
    }

private:
    [[noreturn]] void throw_error(std::size_t line, const std::string& message) const {
        throw InputError(
            format_text("{}:{}: {}{}", escape_control_characters(source_name_), line, error_prefix_, message));
    }

    std::shared_ptr<const DecodedImage> load_image(const std::string& name) const {
        std::shared_ptr<const DecodedImage>& image = image_cache_[name];
        if (image == nullptr) {
            const std::string file = read_image_(name);
            const DecodeMode mode =
                save_version_ && *save_version_ < 3 ? DecodeMode::save_format_2 : DecodeMode::standard;
            image = with_error_context(name, [&] { return decode_image(file, mode); });
        }
        return image;
    }

    static double read_number(const toml::node& node) {
        return node.is_integer() ? static_cast<double>(node.as_integer()->get()) : node.as_floating_point()->get();
    }

    static NameList read_names(const toml::node& node, const Setting& setting) {
        NameList result;
        const auto add_name = [&](const toml::node& name) {
            if (!name.is_string() && !name.is_number()) {
                throw InputError(format_text("{} must be {}", setting.name, setting.describe_allowed_values()));
            }
            result.emplace_back(name.is_string() ? name.as_string()->get() : format_value(read_number(name)));
        };
        if (const toml::array* list = node.as_array()) {
            std::for_each(list->begin(), list->end(), add_name);
        } else {
            add_name(node);
        }
        return result;
    }

    static Value convert_node(const toml::node& node, const Setting& setting) {
        if (setting.type == Setting::Type::name_list) {
            return read_names(node, setting);
        }
        if (node.is_number()) {
            return read_number(node);
        }
        if (node.is_boolean()) {
            return node.as_boolean()->get();
        }
        if (node.is_string()) {
            return node.as_string()->get();
        }
        const toml::array* pair = node.as_array();
        if (pair != nullptr && pair->size() == 2 && pair->front().is_number() && pair->back().is_number()) {
            return Vec2(read_number(pair->front()), read_number(pair->back()));
        }
        throw InputError(format_text("{} must be {}", setting.name, setting.describe_allowed_values()));
    }

    std::string source_name_;
    ImageReader read_image_;
    std::optional<std::uint32_t> save_version_; ///< This is set for the scene text inside a save.
    mutable std::map<std::string, std::shared_ptr<const DecodedImage>> image_cache_;
    std::string error_prefix_;
    toml::table root_;
};

} // namespace motes
