#include "engines/planet/materials.hpp"

#include "base/error.hpp"
#include "base/format.hpp"

#include <numeric>

namespace motes::planet {
namespace {

/// The first materials fill most of any grid, so they have unique filter bits. The rest reuse the remaining bits.
constexpr int unique_filter_bit_count = 9;
constexpr int filter_bit_count = 16;

/// Converts `probability` to fixed point. A positive probability never rounds to 0.
std::int16_t encode_probability(double probability) {
    return static_cast<std::int16_t>(probability > 0 ? std::max(1L, std::lround(probability * probability_scale)) : 0);
}

int get_filter_bit(int id) {
    constexpr int shared_bit_count = filter_bit_count - unique_filter_bit_count;
    return 1 << (id < unique_filter_bit_count ? id : unique_filter_bit_count + id % shared_bit_count);
}

constexpr std::array state_names{"gas", "liquid", "powder", "solid"};

void validate_name(const std::string& key, const std::string& name, const NameList& valid_names) {
    if (!std::ranges::contains(valid_names, name)) {
        throw InputError(key + ": " + make_unknown_name_error("material", name, valid_names).what());
    }
}

void validate_transition(const ValueMap& values, const std::string& threshold_key, const std::string& product_key,
                         const NameList& materials) {
    if (values.contains(threshold_key) != values.contains(product_key)) {
        throw InputError(
            format_text("{} and {} must be set together; set both or neither", threshold_key, product_key));
    }
    if (values.contains(product_key)) {
        validate_name(product_key, std::get<std::string>(values.at(product_key)), materials);
    }
}

void validate_reaction(const ValueMap& values, const std::string& material_name, const NameList& materials,
                       const NameList& selectors) {
    if (!values.contains("with") || !(values.contains("becomes") || values.contains("makes"))) {
        throw InputError("reactions: a required key is missing; set with, and at least one of becomes and makes");
    }
    for (const auto& [key, value] : values) {
        if (key == "becomes" || key == "makes") {
            validate_name(key, std::get<std::string>(value), materials);
        }
        for (const std::string& selector : key == "with" || key == "except" ? std::get<NameList>(value) : NameList()) {
            validate_name(key, selector, selectors);
        }
    }
    if (std::ranges::contains(std::get<NameList>(values.at("with")), material_name)) {
        throw InputError(
            format_text("with: '{}' cannot react with itself; set lifetime and when_old instead", material_name));
    }
}

auto make_fraction_field(auto member, const char* name) {
    return make_field(member, name).set_range(0, 1);
}

auto make_kelvin_field(auto member, const char* name, double min, double max) {
    return make_field(member, name).set_range(min, max).set_unit("K");
}

} // namespace

const Schema<MaterialKeys>& get_material_schema() {
    using M = MaterialKeys;
    static const Schema<M> table{
        make_field(&M::state, "state", NameList(std::from_range, state_names))
            .set_help("How it moves. A solid does not."),
        make_field(&M::density, "density")
            .set_range(0, 1e6)
            .set_unit("kg/m3")
            .set_help("It sinks through lighter fluids. Vacuum counts as 1, so a gas below that rises."),
        make_fraction_field(&M::flow, "flow")
            .set_help("The chance a tick of moving aside or giving way. Left out: 0.125 for powder, otherwise 1."),
        make_fraction_field(&M::wander, "wander")
            .set_help("The chance a tick of a random step through the air, more often up than down."),
        make_kelvin_field(&M::temperature, "temperature", 0, max_kelvin)
            .set_help("When painted, or made by a reaction."),
        make_fraction_field(&M::conductivity, "conductivity")
            .set_help("Heat crosses an edge at the lower of its two sides' rates."),
        make_field(&M::cooling, "cooling")
            .set_range(0, 0.25)
            .set_unit("per tick")
            .set_help("The share of its difference from the climate that it loses in the open."),
        make_field(&M::holds_temperature, "holds_temperature").set_help("It stays as warm as it was painted."),
        make_kelvin_field(&M::hot_above, "hot_above", 1, max_kelvin - 1).set_help("Above this it becomes when_hot."),
        make_field(&M::when_hot, "when_hot").set_material_reference().set_help("What it melts, boils or burns to."),
        make_kelvin_field(&M::cold_below, "cold_below", 1, max_kelvin).set_help("Below this it becomes when_cold."),
        make_field(&M::when_cold, "when_cold").set_material_reference().set_help("What it freezes or condenses to."),
        make_field(&M::lifetime, "lifetime")
            .set_range(1, 32000)
            .set_unit("ticks")
            .set_help("After this long, on average, it becomes when_old."),
        make_field(&M::when_old, "when_old").set_material_reference().set_help("What it decays to."),
        make_field(&M::pumps, "pumps").set_help("A solid that drives the liquid around it upwards during eruptions."),
        make_kelvin_field(&M::erupts_at, "erupts_at", 1, max_kelvin - 100)
            .set_help("While a pump drives it past a solid, it is warmed to this."),
        make_field(&M::color, "color").set_color_type().set_appearance().set_help("How it is drawn."),
        make_fraction_field(&M::grain, "grain").set_appearance().set_help("How speckled it is."),
        make_fraction_field(&M::glow, "glow").set_appearance().set_help("How much it shines even when cold."),
        make_fraction_field(&M::opacity, "opacity")
            .set_appearance()
            .set_help("Of a gas. Below 0.7 it also fades towards space."),
        make_field(&M::group, "group").set_appearance().set_help("Its shelf in the palette."),
        make_field(&M::help, "help").set_appearance().set_help("Its tooltip."),
    };
    return table;
}

const Schema<ReactionKeys>& get_reaction_schema() {
    using R = ReactionKeys;
    static const Schema<R> table{
        make_field(&R::with, "with")
            .set_material_reference()
            .set_help("The neighbours that it reacts with: materials, states or \"anything\"."),
        make_field(&R::except, "except").set_material_reference().set_help("Those of them that it does not."),
        make_field(&R::becomes, "becomes").set_material_reference().set_help("What it turns into. Left out, it stays."),
        make_field(&R::makes, "makes")
            .set_material_reference()
            .set_help("What the neighbour turns into. Left out, that stays."),
        make_fraction_field(&R::chance, "chance").set_help("At each meeting. Two neighbours meet every fourth tick."),
        make_kelvin_field(&R::warmer_than, "warmer_than", 1, max_kelvin).set_help("Both must be, and heat must be on."),
        make_field(&R::side, "side", {"any", "above", "below"}).set_help("Where the neighbour must be."),
    };
    return table;
}

void validate_material(const Material& material, const std::vector<Material>& all_materials) {
    NameList selectors(std::from_range, state_names);
    selectors.insert(selectors.end(), {"anything", "vacuum"});
    if (std::ranges::contains(selectors, material.name)) {
        throw InputError(format_text("the name '{}' is reserved; rename the material", material.name));
    }
    NameList materials = get_names(all_materials);
    selectors.append_range(materials);
    materials.emplace_back("vacuum");

    validate_transition(material.values, "hot_above", "when_hot", materials);
    validate_transition(material.values, "cold_below", "when_cold", materials);
    validate_transition(material.values, "lifetime", "when_old", materials);
    for (const ValueMap& reaction : material.reactions) {
        validate_reaction(reaction, material.name, materials, selectors);
    }
    if (const MaterialKeys keys = get_material_schema().read_values(material.values);
        keys.pumps && keys.state != State::solid) {
        throw InputError(format_text("pumps = true cannot be combined with state = '{}'; set state = 'solid'",
                                     state_names.at(std::to_underlying(keys.state))));
    }
}

int from_kelvin(double kelvin) {
    return static_cast<int>(std::lround(kelvin * units_per_kelvin));
}

MaterialRegistry::MaterialRegistry(const std::vector<Material>& materials) : names_{"vacuum"} {
    // Vacuum is a gas that sinks slowly through lighter gases, so steam rises without air.
    keys_.push_back({.state = State::gas,
                     .density = 1,
                     .flow = 0.3,
                     .temperature = 0,
                     .conductivity = 0,
                     .cooling = 0,
                     .color = "#000000",
                     .opacity = 0});
    for (const Material& material : materials) {
        names_.push_back(material.name);
        keys_.push_back(get_material_schema().read_values(material.values));
    }
    // Solids have the highest ranks, because they never move and are never carried.
    ids_.resize(names_.size());
    std::iota(ids_.begin(), ids_.end(), 0);
    std::ranges::sort(ids_, {},
                      [&](int id) { return std::tuple(keys_[id].state == State::solid, keys_[id].density, id); });
    for (int rank = 0; rank < size(); ++rank) {
        ranks_[get_id(rank)] = rank;
    }
    table_->vacuum = get_rank(0);
    for (int rank = 0; rank < size(); ++rank) {
        compile_material(rank);
    }
    // A material pair has one reaction and the last definition wins, so a scene overrides a bundled reaction.
    for (const Material& material : materials) {
        for (const ValueMap& reaction : material.reactions) {
            add_reaction(find_rank(material.name), get_reaction_schema().read_values(reaction));
        }
    }
    table_->any_reaction_mask.used_count = table_->frequent_reaction_mask.used_count = size();
    for (int rank = 0; rank < size(); ++rank) {
        for (int other = 0; other < size(); ++other) {
            const int probability = table_->reactions[rank][other].probability;
            const int filter_bit = table_->reaction_filter_bit.entries[other];
            table_->any_reaction_mask.entries[rank] |= probability > 0 ? filter_bit : 0;
            table_->frequent_reaction_mask.entries[rank] |= probability > rare_probability ? filter_bit : 0;
        }
    }
}

int MaterialRegistry::find_rank(const std::string& name) const {
    return get_rank(static_cast<int>(std::ranges::find(names_, name) - names_.begin()));
}

void MaterialRegistry::compile_material(int rank) {
    MaterialTable& table = *table_;
    const MaterialKeys& material = get_keys(rank);
    const auto set_entry = [&](LookupTable& lookup_table, int value) {
        lookup_table.entries[rank] = Int16Scalar(value).value();
        lookup_table.used_count = size();
    };
    const auto find_product = [&](const std::string& name) {
        return static_cast<std::uint8_t>(name.empty() ? rank : find_rank(name));
    };
    const double default_flow = material.state == State::powder ? 0.125 : 1;
    set_entry(table.flow, encode_probability(material.flow < 0 ? default_flow : material.flow));
    set_entry(table.wander, encode_probability(material.wander));
    set_entry(table.hot_margin, material.when_hot.empty() ? 0 : max_temperature - from_kelvin(material.hot_above));
    set_entry(table.cold_below, from_kelvin(material.cold_below));
    set_entry(table.decay, encode_probability(material.when_old.empty() ? 0 : 1 / material.lifetime));
    set_entry(table.cooling, encode_probability(material.cooling) * 2);
    set_entry(table.fixed_temperature, material.holds_temperature ? std::max(1, from_kelvin(material.temperature)) : 0);
    set_entry(table.erupts_at, from_kelvin(material.erupts_at));
    set_entry(table.pumps, material.pumps ? -1 : 0);
    set_entry(table.reaction_filter_bit, get_filter_bit(get_id(rank)));
    // `conduct_heat` squares the stored value, which gives insulators a finer resolution.
    const auto conductivity = static_cast<int>(std::ceil(max_conductivity * std::sqrt(material.conductivity)));
    table.transitions[rank] = {.cell = make_cell(rank, conductivity, material.state),
                               .temperature = Int16Scalar(from_kelvin(material.temperature)).value(),
                               .when_hot = find_product(material.when_hot),
                               .when_cold = find_product(material.when_cold),
                               .when_old = find_product(material.when_old)};
}

void MaterialRegistry::add_reaction(int rank, const ReactionKeys& reaction) {
    for (int other = 0; other < size(); ++other) {
        const auto matches = [&](const std::string& selector) {
            return selector == names_[get_id(other)] || selector == "anything" ||
                   selector == state_names.at(std::to_underlying(get_keys(other).state));
        };
        if (other == rank || std::ranges::none_of(reaction.with, matches) ||
            std::ranges::any_of(reaction.except, matches)) {
            continue;
        }
        const auto make_directed_reaction = [&](const std::string& product, int reactant_rank, Side upward_side) {
            const int side = reaction.side == upward_side ? 1 : -1;
            return Reaction{.probability = encode_probability(reaction.chance),
                            .min_temperature = Int16Scalar(from_kelvin(reaction.warmer_than)).value(),
                            .product = static_cast<std::uint8_t>(product.empty() ? reactant_rank : find_rank(product)),
                            .side = static_cast<std::int8_t>(reaction.side == Side::any ? 0 : side)};
        };
        table_->reactions[rank][other] = make_directed_reaction(reaction.becomes, rank, Side::above);
        table_->reactions[other][rank] = make_directed_reaction(reaction.makes, other, Side::below);
    }
}

} // namespace motes::planet
