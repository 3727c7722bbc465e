#include "engines/planet/tick.hpp"

#include "kernels/planet/generation.hpp"

namespace motes::planet {
namespace {

/// Pumps stay active after lifting ends, to absorb the bubbles that are still in transit.
constexpr double eruption_cycle_epochs = 4;
constexpr double lifting_epochs = 2;
constexpr double pumping_epochs = 2.7;

/// Approximate fraction of its excess head that a confined surface rises per epoch, at the initial rate.
constexpr double lift_per_epoch = 0.7;

/// These heights are fractions of the grid size.
constexpr double head_drop_fraction = 1.0 / 14;
constexpr double pump_height_above_sea = 0.085;

RemoteSwap make_remote_swap(Random random) {
    const int length = 8 << random.get_bits(0) % 3;
    const auto major = static_cast<std::int8_t>(length);
    const auto minor = static_cast<std::int8_t>(static_cast<int>(random.get_bits(1) % (2 * length + 1)) - length);
    const bool is_vertical = random.get_bits(2) % 2 == 0;
    return {is_vertical ? NeighborOffset{minor, major} : NeighborOffset{major, minor}, length, is_vertical,
            static_cast<int>(random.get_bits(3) % 64)};
}

} // namespace

TickConstants compute_tick_constants(const PlanetState& state) {
    const Parameters& parameters = state.parameters;
    const Tick tick = state.tick;
    const Random random = state.random.derive_stream(0);
    const double size_in_height_units = 1.0 * state.world.size * state.world.height_units_per_cell;
    // Heads are lowered once per epoch. An epoch must be long enough for a head to propagate across the planet.
    const Tick epoch_ticks = max(512, state.world.size * 4 / 5);
    const double phase = std::fmod(static_cast<double>(tick) / static_cast<double>(epoch_ticks), eruption_cycle_epochs);
    const double pump_fraction = GeneratePlanet::sea_level + pump_height_above_sea * parameters.eruptions;
    const double lift_probability =
        lift_per_epoch / static_cast<double>(epoch_ticks * state.world.height_units_per_cell) * probability_scale;
    const bool is_head_drop_tick = tick % epoch_ticks == epoch_ticks - 1;
    return {.random = random.derive_stream(static_cast<std::uint64_t>(tick)),
            .is_heat_enabled = parameters.heat,
            .uses_radial_flow = parameters.gravity == Gravity::bresenham,
            .climate = from_kelvin(parameters.climate),
            .cooling_scale = static_cast<int>(parameters.cooling * 32768),
            .dither = static_cast<int>(tick % 32768 * 20251 % 32768), // Golden-ratio steps cover the range evenly.
            // A group of four ticks uses all four pairings in a random order, which avoids directional bias.
            .pairing = static_cast<int>((tick ^ random.get_bits(~static_cast<std::uint64_t>(tick / 4))) & 3U),
            .head_drop = is_head_drop_tick ? static_cast<int>(head_drop_fraction * size_in_height_units) : 0,
            // A bubble that was created on the tick of a head drop would skip that drop.
            .lift_rate = is_head_drop_tick ? 0 : static_cast<int>(lift_probability / lift_weight * 65536),
            .is_pumping = parameters.eruptions > 0 && phase < pumping_epochs,
            .pump_height =
                int16_min + (phase < lifting_epochs ? static_cast<int>(pump_fraction * size_in_height_units) : 0),
            .remote_swap = make_remote_swap(random.derive_stream(static_cast<std::uint64_t>(tick)).derive_stream(0))};
}

} // namespace motes::planet
