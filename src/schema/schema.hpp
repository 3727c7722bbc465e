#pragma once

#include "schema/setting.hpp"

#include <algorithm>
#include <functional>
#include <initializer_list>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace motes {

/// Binds a Setting to a member of a plain struct. The member's initializer is the default value.
template <class Struct> struct SchemaField {
    Setting setting;
    std::function<void(Struct&, const Value&)> assign_member;

    SchemaField& set_range(double min, double max) {
        setting.min = min;
        setting.max = max;
        return *this;
    }
    SchemaField& set_unit(std::string text) { return set_attribute(&Setting::unit, std::move(text)); }
    SchemaField& set_help(std::string text) { return set_attribute(&Setting::help, std::move(text)); }
    SchemaField& set_label(std::string text) { return set_attribute(&Setting::label, std::move(text)); }
    SchemaField& set_shortcut(char key) { return set_attribute(&Setting::shortcut, key); }
    SchemaField& set_logarithmic() { return set_attribute(&Setting::is_logarithmic, true); }
    SchemaField& set_requires_rebuild() { return set_attribute(&Setting::requires_rebuild, true); }
    SchemaField& set_resets_state() { return set_requires_rebuild().set_attribute(&Setting::resets_state, true); }
    SchemaField& set_display_only() { return set_attribute(&Setting::is_display, true); }
    SchemaField& set_appearance() { return set_attribute(&Setting::is_appearance, true); }
    SchemaField& set_material_reference() { return set_attribute(&Setting::is_material_reference, true); }
    SchemaField& set_migration(void (*migrate)(Value&, std::uint32_t)) {
        return set_attribute(&Setting::migrate_value, migrate);
    }
    SchemaField& set_required() { return set_attribute(&Setting::is_required, true); }
    SchemaField& set_choices_parameter(std::string parameter) {
        return set_attribute(&Setting::choices_parameter, std::move(parameter));
    }
    SchemaField& set_validator(void (*validator)(const Value&)) {
        return set_attribute(&Setting::validator, validator);
    }
    SchemaField& set_color_type() { return set_attribute(&Setting::type, Setting::Type::color); }

private:
    template <class T> SchemaField& set_attribute(T Setting::* member, T value) {
        setting.*member = std::move(value);
        return *this;
    }
};

template <class Struct, class T> SchemaField<Struct> make_field(T Struct::* member, std::string name) {
    using Stored = std::conditional_t<std::is_same_v<T, int>, double, T>;
    SchemaField<Struct> result;
    result.setting.name = std::move(name);
    result.setting.default_value = static_cast<Stored>(Struct{}.*member);
    if constexpr (std::is_same_v<T, bool>) {
        result.setting.type = Setting::Type::toggle;
    } else if constexpr (std::is_same_v<T, int>) {
        result.setting.type = Setting::Type::integer;
    } else if constexpr (std::is_same_v<T, std::string>) {
        result.setting.type = Setting::Type::text;
    } else if constexpr (std::is_same_v<T, Vec2>) {
        result.setting.type = Setting::Type::point;
    } else if constexpr (std::is_same_v<T, NameList>) {
        result.setting.type = Setting::Type::name_list;
    }
    result.assign_member = [member](Struct& target, const Value& value) {
        target.*member = static_cast<T>(std::get<Stored>(value));
    };
    return result;
}

/// `choices` names the values of the enum, in order.
template <class Struct, class Enum>
SchemaField<Struct> make_field(Enum Struct::* member, std::string name, const std::vector<std::string>& choices) {
    SchemaField<Struct> result;
    result.setting.name = std::move(name);
    result.setting.type = Setting::Type::choice;
    result.setting.default_value = choices.at(static_cast<std::size_t>(Struct{}.*member));
    result.setting.choices = choices;
    result.assign_member = [member, choices](Struct& target, const Value& value) {
        const auto selected = std::ranges::find(choices, std::get<std::string>(value));
        target.*member = static_cast<Enum>(selected - choices.begin());
    };
    return result;
}

/// The single declaration of a struct's settings.
template <class Struct> class Schema {
public:
    Schema(std::initializer_list<SchemaField<Struct>> fields) : fields_(fields) {
        for (const SchemaField<Struct>& entry : fields_) {
            settings_.push_back(entry.setting);
        }
    }

    const SettingList& get_settings() const { return settings_; }

    /// Builds a struct from validated `values`. Members without a value keep their defaults.
    Struct read_values(const ValueMap& values) const {
        Struct result;
        for (const SchemaField<Struct>& entry : fields_) {
            if (const auto match = values.find(entry.setting.name); match != values.end()) {
                entry.assign_member(result, match->second);
            }
        }
        return result;
    }

private:
    std::vector<SchemaField<Struct>> fields_;
    SettingList settings_;
};

} // namespace motes
