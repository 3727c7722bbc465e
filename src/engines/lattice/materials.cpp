#include "engines/lattice/materials.hpp"

#include "base/error.hpp"
#include "base/format.hpp"

#include <cmath>
#include <numbers>

namespace motes::lattice {
namespace {

bool is_glass(const MaterialKeys& keys) {
    return keys.index > 1 || keys.dispersion > 0;
}

template <class Real>
void append_coefficients(std::vector<ChannelCoefficients<Real>>& coefficient_table, const MaterialKeys& keys,
                         const Axes& axes, int direction_count) {
    const std::vector<bool> is_affected = keys.get_affected_channels(axes);
    const std::vector<bool> is_source_channel = axes.select_channels(Axes::remove_shift_keywords(keys.gives));
    const Axes::OutputChannels output_channels = axes.get_output_channels(keys.gives);
    const auto output_count = static_cast<int>(output_channels.offsets.size());
    for (int channel = 0; channel < axes.get_channel_count(); ++channel) {
        const double fraction =
            is_source_channel[channel] ? 1 / static_cast<double>(std::ranges::count(is_source_channel, true)) : 0;
        ChannelCoefficients<Real> coefficients{
            .source_fraction = static_cast<Real>(keys.aimed || keys.shine == 0 ? 0 : fraction),
            .beam_magnitude = static_cast<Real>(keys.aimed ? keys.shine * fraction : 0),
            .reflectance = static_cast<Real>(keys.reflect),
            .refractive_index = 1,
            .is_detected = is_affected[channel],
            .output_base = output_channels.bases[channel],
            .output_offset = channel < output_count ? output_channels.offsets[channel] : 0,
            .output_count = output_count};
        if (is_affected[channel]) {
            // Slow light stays in a cell for more ticks, so the exponent keeps the cross-section independent of speed.
            // Light injected inside a mirror cannot exit on either side, so it is absorbed.
            const double transmitted_fraction =
                keys.reflect > 0 ? 0 : std::pow(1 - keys.interact, axes.get_speed(channel));
            // The subtraction is done in Real, so that the two fractions sum to exactly 1.
            coefficients.interaction_fraction = 1 - static_cast<Real>(transmitted_fraction);
            coefficients.refractive_index =
                static_cast<float>(std::max(1.0, keys.index + keys.dispersion * axes.get_spectral_position(channel)));
            const double turns = keys.field * axes.get_charge(channel) / (2 * std::numbers::pi);
            coefficients.rotation_rate = std::llround(turns * direction_count * static_cast<double>(fixed_point_scale));
        }
        coefficient_table.push_back(coefficients);
    }
}

} // namespace

std::vector<bool> MaterialKeys::get_affected_channels(const Axes& axes) const {
    std::vector<bool> is_affected = axes.select_channels(takes);
    const std::vector<bool> is_spared = axes.select_channels(spares);
    for (int channel = 0; channel < axes.get_channel_count() && !spares.empty(); ++channel) {
        is_affected[channel] = is_affected[channel] && !is_spared[channel];
    }
    return is_affected;
}

const Schema<MaterialKeys>& get_material_schema() {
    using M = MaterialKeys;
    static const Schema<M> schema{
        make_field(&M::interact, "interact")
            .set_range(0, 1)
            .set_unit("per tick")
            .set_help("The share of each direction's magnitude that is taken."),
        make_field(&M::emit, "emit")
            .set_range(0, 1e6)
            .set_help("Times that much goes back out, evenly over all directions."),
        make_field(&M::stock, "stock")
            .set_range(0, 1e30)
            .set_unit("per cell")
            .set_help("Pays for what goes out beyond what came in. Leave it out for no limit."),
        make_field(&M::regrow, "regrow")
            .set_range(0, max_source_magnitude)
            .set_unit("per tick")
            .set_help("Stock regained, until it is full."),
        make_field(&M::threshold, "threshold")
            .set_range(0, max_source_magnitude)
            .set_help("With less light than this in its cell, it spends no stock."),
        make_field(&M::shine, "shine")
            .set_range(0, max_source_magnitude)
            .set_unit("per tick")
            .set_help("Light that each cell gives by itself."),
        make_field(&M::aimed, "aimed").set_help("Shine along the angle at which it was placed, not all round."),
        make_field(&M::reflect, "reflect")
            .set_range(0, 1)
            .set_help("Above 0, it is a mirror that gives back this share and takes no other physical key."),
        make_field(&M::takes, "takes")
            .set_help("Acts only on light of these speeds, bands and types. Also slowest, fastest, reddest, bluest."),
        make_field(&M::spares, "spares").set_help("Leaves alone the light that these name."),
        make_field(&M::gives, "gives").set_help("What its light goes out as. Also slower, faster, redder, bluer."),
        make_field(&M::index, "index")
            .set_range(1, 4)
            .set_help("Of refraction, for green light. Above 1, it is glass."),
        make_field(&M::dispersion, "dispersion")
            .set_range(0, 2)
            .set_help("By how much the index rises from red to violet."),
        make_field(&M::field, "field")
            .set_range(-0.25, 0.25)
            .set_unit("radians per tick")
            .set_help("A magnetic field: how fast it turns a charge of 1, from +x towards +y."),
        make_field(&M::detects, "detects")
            .set_help("Once it is placed, the light in its cells is a stat with its name."),
        make_field(&M::pictured, "pictured").set_help("Whether the picture tool may paint with it."),
        make_field(&M::color, "color").set_color_type().set_appearance().set_help("How it is drawn."),
        make_field(&M::help, "help").set_appearance().set_help("Its tooltip in the panel."),
    };
    return schema;
}

void validate_material(const Material& material, const std::vector<Material>& materials) {
    const MaterialKeys keys = get_material_schema().read_values(material.values);
    if (keys.reflect > 0 && (keys.interact > 0 || keys.emit > 0 || keys.shine > 0)) {
        throw InputError(format_text("a material with reflect = {} is a mirror and cannot have interact = {}, emit = "
                                     "{}, shine = {}; set these three to 0, or set reflect = 0",
                                     keys.reflect, keys.interact, keys.emit, keys.shine));
    }
    if (keys.reflect > 0 &&
        (is_glass(keys) || keys.field != 0 || keys.detects || !keys.takes.empty() || !keys.spares.empty())) {
        throw InputError(format_text("a material with reflect = {} is a mirror for all channels; remove index, "
                                     "dispersion, field, detects, takes and spares, or set reflect = 0",
                                     keys.reflect));
    }
    if (is_glass(keys) && keys.aimed) {
        throw InputError(format_text("aimed = true cannot be combined with index = {}, dispersion = {}, because glass "
                                     "stores its surface normal in the cell angle; set aimed = false",
                                     keys.index, keys.dispersion));
    }
    if (keys.detects && std::ranges::contains(ledger_stat_names, material.name)) {
        throw InputError(format_text("detects = true would duplicate the built-in stat {}; rename the material",
                                     quote_text(material.name)));
    }
    const auto is_detector = [](const Material& other) { return get_value_or(other.values, "detects", false); };
    if (const auto detector_count = std::ranges::count_if(materials, is_detector);
        keys.detects && detector_count > max_detector_count) {
        throw InputError(format_text("detector count {} exceeds the limit of {}; set detects = false", detector_count,
                                     max_detector_count));
    }
}

void validate_material_channels(const std::vector<Material>& materials, const Axes& axes) {
    for (const Material& material : materials) {
        with_error_context("material " + quote_text(material.name), [&] {
            const MaterialKeys keys = get_material_schema().read_values(material.values);
            keys.get_affected_channels(axes);
            axes.get_output_channels(keys.gives);
        });
    }
}

template <class Real>
MaterialTables<Real>::MaterialTables(const std::vector<Material>& materials, const Parameters& parameters)
    : traits(1), reactions(1) {
    const Axes axes(parameters);
    append_coefficients(coefficient_table, {}, axes, parameters.direction_count);
    int detector_count = 0;
    for (const Material& material : materials) {
        const MaterialKeys keys = get_material_schema().read_values(material.values);
        append_coefficients(coefficient_table, keys, axes, parameters.direction_count);
        const auto own_coefficients = std::span(coefficient_table).last(axes.get_channel_count());
        reactions.push_back({.emission_gain = static_cast<Real>(keys.emit),
                             .capacity = static_cast<Real>(keys.stock),
                             .regrowth_rate = static_cast<Real>(keys.regrow),
                             .threshold = static_cast<Real>(keys.threshold),
                             .source_magnitude = keys.aimed ? 0 : static_cast<Real>(keys.shine)});
        const auto is_interacting = [](const auto& coefficients) { return coefficients.interaction_fraction > 0; };
        const auto is_opaque = [](const auto& coefficients) { return coefficients.interaction_fraction == 1; };
        detector_count += keys.detects ? 1 : 0;
        traits.push_back(
            {.is_mirror = keys.reflect > 0,
             .is_wall = std::ranges::all_of(own_coefficients, is_opaque) && keys.emit == 0 && keys.shine == 0,
             .is_glass = is_glass(keys),
             .is_laser = keys.aimed && static_cast<Real>(keys.shine) > 0,
             .is_magnet = keys.field != 0,
             .needs_cell_total = std::ranges::any_of(own_coefficients, is_interacting) ||
                                 reactions.back().source_magnitude > 0 || keys.detects,
             .detector_id = keys.detects ? detector_count : 0,
             .color = parse_hex_color(keys.color)});
    }
}

template struct MaterialTables<float>;
template struct MaterialTables<double>;

} // namespace motes::lattice
