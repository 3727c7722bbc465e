#include "engines/lattice/axes.hpp"

#include "base/error.hpp"
#include "base/format.hpp"
#include "schema/action.hpp"

#include <span>

namespace motes::lattice {
namespace {

constexpr std::size_t max_entry_count = 16;
constexpr double min_speed = 0.001;
constexpr double max_charge = 8;

constexpr std::array all_axes{Axes::types, Axes::bands, Axes::speeds};
constexpr std::array<std::string_view, 3> axis_names{"type", "band", "speed"};

struct Band {
    std::string name;
    std::string color;
};

/// The bands are evenly spaced, with green in the middle. The colors of the seven visible bands sum to nearly white.
const std::vector<Band>& get_spectrum() {
    static const std::vector<Band> bands{{"infrared", "#b02848"}, {"red", "#ff0c0c"},    {"orange", "#ff7000"},
                                         {"yellow", "#f0e800"},   {"green", "#0cff1c"},  {"cyan", "#00d8f0"},
                                         {"blue", "#0c28ff"},     {"violet", "#7800ff"}, {"ultraviolet", "#c060ff"}};
    return bands;
}

/// A name that is valid for any parameters: an end of an axis, or a shift by one entry along it.
struct Keyword {
    std::string_view name;
    Axes::Axis axis;
    int sign;
    bool is_shift;
};

constexpr std::array<Keyword, 8> keywords{{{"slowest", Axes::speeds, -1, false},
                                           {"fastest", Axes::speeds, 1, false},
                                           {"reddest", Axes::bands, -1, false},
                                           {"bluest", Axes::bands, 1, false},
                                           {"slower", Axes::speeds, -1, true},
                                           {"faster", Axes::speeds, 1, true},
                                           {"redder", Axes::bands, -1, true},
                                           {"bluer", Axes::bands, 1, true}}};

const Keyword* find_shift_keyword(std::string_view name) {
    const auto* match = std::ranges::find(keywords, name, &Keyword::name);
    return match != keywords.end() && match->is_shift ? match : nullptr;
}

std::string_view get_first_word(std::string_view text) {
    return trim_whitespace(text).substr(0, trim_whitespace(text).find(' '));
}

/// Returns true for "electron-1" and "e+", but not for "uranium-235", whose number is too large for a charge.
bool has_attached_charge(std::string_view type) {
    const std::string_view word = get_first_word(type);
    const std::size_t sign = word.find_last_of("+-");
    if (word != trim_whitespace(type) || sign == std::string_view::npos || sign == 0) {
        return false;
    }
    return sign + 1 == word.size() || std::abs(parse_number(word.substr(sign)).value_or(INFINITY)) <= max_charge;
}

/// Returns the name and the charge in a text such as "electron -1".
std::pair<std::string, double> parse_type(std::string_view type) {
    const std::string word(get_first_word(type));
    if (has_attached_charge(type)) {
        throw InputError(format_text("the type {} is ambiguous; put a space before its charge, as in 'electron -1', or "
                                     "write {} for a neutral type",
                                     quote_text(word), quote_text(word + " 0")));
    }
    const std::string_view number = trim_whitespace(trim_whitespace(type).substr(word.size()));
    const Setting charge_setting{.name = "the charge after " + quote_text(word), .min = -max_charge, .max = max_charge};
    const double charge = number.empty() ? 0 : std::get<double>(charge_setting.parse_value(number));
    if (word.empty() || parse_number(word) || std::ranges::contains(keywords, word, &Keyword::name) ||
        std::ranges::contains(get_spectrum(), word, &Band::name)) {
        throw InputError(quote_text(word) +
                         " cannot name a type, because it is empty or denotes a speed or a band; use another name");
    }
    return {word, charge};
}

Rgb get_type_color(double charge, std::size_t index) {
    const std::array<std::array<const char*, 3>, 3> colors{
        {{"#1c78ff", "#00e0e0", "#7048ff"}, {"#30ff48", "#e8ff20", "#e0e0e0"}, {"#ff5010", "#ff1890", "#ffb000"}}};
    return parse_hex_color(colors.at((charge > 0 ? 1 : 0) + (charge >= 0 ? 1 : 0))[index % 3]);
}

} // namespace

std::vector<Axes::Entry> Axes::parse_entries(Axis axis, const NameList& names) {
    if (names.size() > max_entry_count) {
        throw InputError(format_text("{}s has {} entries, which exceeds the limit of {}; remove some entries",
                                     axis_names[axis], names.size(), max_entry_count));
    }
    std::vector<Entry> entries;
    for (const std::string& name : names) {
        if (axis == speeds) {
            const Value speed = Setting{.name = "a speed", .min = min_speed, .max = 1}.parse_value(name);
            entries.push_back({format_value(speed), std::get<double>(speed)});
        } else if (axis == bands) {
            const Band& band = resolve_name(get_spectrum(), "band", name);
            entries.push_back(
                {band.name, static_cast<double>(&band - &get_spectrum()[4]) / 6, parse_hex_color(band.color)});
        } else {
            const auto [word, charge] = parse_type(name);
            const auto same_sign_count = std::ranges::count_if(entries, [&](const Entry& other) {
                return (other.value > 0) == (charge > 0) && (other.value < 0) == (charge < 0);
            });
            entries.push_back({word, charge, get_type_color(charge, static_cast<std::size_t>(same_sign_count))});
        }
        if (std::ranges::count(entries, entries.back().name, &Entry::name) > 1) {
            throw InputError(format_text("the {} {} is listed twice; remove the duplicate", axis_names[axis],
                                         quote_text(entries.back().name)));
        }
    }
    if (axis != types) {
        std::ranges::sort(entries, {}, &Entry::value);
    }
    if (axis == speeds && entries.size() > 1) {
        const Rgb slow = parse_hex_color("#ff4008");
        const Rgb fast = parse_hex_color("#2890ff");
        for (std::size_t index = 0; index < entries.size(); ++index) {
            const float t = static_cast<float>(index) / static_cast<float>(entries.size() - 1);
            entries[index].color = slow + (fast - slow) * t + Rgb(-1, 2, -1) * (t * (1 - t));
        }
    }
    if (entries.empty()) {
        entries.emplace_back().value = axis == speeds ? 1.0 : 0.0;
    }
    return entries;
}

Axes::Axes(const Parameters& parameters)
    : entries_{parse_entries(types, parameters.types), parse_entries(bands, parameters.bands),
               parse_entries(speeds, parameters.speeds)} {}

void Axes::validate_names(Axis axis, const Value& names) {
    parse_entries(axis, std::get<NameList>(names));
}

void Axes::migrate_types(Value& names, std::uint32_t save_version) {
    for (std::string& name : std::get<NameList>(names)) {
        name += save_version < 3 && has_attached_charge(name) ? " 0" : "";
    }
}

int Axes::get_stride(Axis axis) const {
    return (axis < bands ? get_size(bands) : 1) * (axis < speeds ? get_size(speeds) : 1);
}

Axes::EntryRef Axes::find_entry(const std::string& name, std::optional<Axis> only_axis) const {
    NameList known_names;
    for (const Axis axis : std::span(all_axes).subspan(only_axis.value_or(types), only_axis ? 1 : all_axes.size())) {
        const std::vector<Entry>& entries = entries_[axis];
        // A type name may be followed by its charge, as in the `types` parameter.
        const auto match = axis == speeds ? std::ranges::find(entries, parse_number(name).value_or(0), &Entry::value)
                                          : find_typed_name(entries, get_first_word(name), &Entry::name);
        if (match != entries.end() && !trim_whitespace(name).empty()) {
            return {axis, static_cast<int>(match - entries.begin())};
        }
        known_names.append_range(get_names(entries));
        for (const Keyword& keyword : keywords) {
            if (keyword.axis == axis && !keyword.is_shift && is_same_name(name, keyword.name)) {
                return {axis, keyword.sign < 0 ? 0 : get_size(axis) - 1};
            }
        }
    }
    std::erase(known_names, "");
    throw InputError(format_text(
        "this world has no {} {}; its parameters list {}", only_axis ? axis_names[*only_axis] : "speed, band or type",
        quote_text(name), known_names.empty() ? "none" : escape_control_characters(join_text(known_names, ", "))));
}

std::vector<bool> Axes::match_channels(const std::vector<EntryRef>& refs) const {
    std::vector<bool> result;
    for (int channel = 0; channel < get_channel_count(); ++channel) {
        std::array<bool, axis_count> is_mentioned{};
        std::array<bool, axis_count> is_matched{};
        for (const auto [axis, entry_index] : refs) {
            is_mentioned[axis] = true;
            is_matched[axis] = is_matched[axis] || get_entry_index(axis, channel) == entry_index;
        }
        result.push_back(is_mentioned == is_matched);
    }
    return result;
}

std::vector<bool> Axes::select_channels(const NameList& names, std::optional<Axis> only_axis) const {
    std::vector<EntryRef> refs(names.size());
    std::ranges::transform(names, refs.begin(), [&](const std::string& name) { return find_entry(name, only_axis); });
    return match_channels(refs);
}

Axes::OutputChannels Axes::get_output_channels(const NameList& names) const {
    std::array<int, axis_count> shifts{};
    std::array<bool, axis_count> is_replaced{};
    std::vector<EntryRef> refs;
    for (const std::string& name : names) {
        if (const Keyword* keyword = find_shift_keyword(name)) {
            shifts[keyword->axis] += keyword->sign;
        } else {
            refs.push_back(find_entry(name));
            is_replaced[refs.back().axis] = true;
        }
    }
    const std::vector<bool> is_selected = match_channels(refs);
    OutputChannels output_channels;
    for (int channel = 0; channel < get_channel_count(); ++channel) {
        int base = 0;
        bool is_offset = true;
        for (const Axis axis : all_axes) {
            const int entry_index = get_entry_index(axis, channel);
            const int shifted_index = std::clamp(entry_index + shifts[axis], 0, get_size(axis) - 1);
            base += is_replaced[axis] ? 0 : shifted_index * get_stride(axis);
            is_offset = is_offset && (is_replaced[axis] || entry_index == 0);
        }
        output_channels.bases.push_back(base);
        if (is_selected[channel] && is_offset) {
            output_channels.offsets.push_back(channel);
        }
    }
    return output_channels;
}

NameList Axes::remove_shift_keywords(NameList names) {
    std::erase_if(names, find_shift_keyword);
    return names;
}

} // namespace motes::lattice
