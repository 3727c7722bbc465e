#pragma once

#include "kernels/planet/gravity.hpp"
#include "schema/schema.hpp"

namespace motes::planet {

inline constexpr int max_size = 8192;

enum class InitialState : std::uint8_t { planet, empty };

struct Parameters {
    Gravity gravity = Gravity::bresenham;
    bool heat = true;
    double climate = 288;
    double cooling = 1;
    double eruptions = 1;
    double glow = 1;
    int size = 640;
    InitialState start = InitialState::planet;
    int volcanoes = 1;
};

inline const Schema<Parameters>& get_parameter_schema() {
    using P = Parameters;
    static const Schema<P> table{
        make_field(&P::gravity, "gravity", {"bresenham", "lines", "naive"})
            .set_help("Which neighbour is down. Only bresenham gives a round planet, and liquids with pressure."),
        make_field(&P::heat, "heat")
            .set_shortcut('h')
            .set_help("Conduction, cooling, melting, freezing and whatever needs warmth."),
        make_field(&P::climate, "climate")
            .set_range(0, 1000)
            .set_unit("K")
            .set_help("The temperature that everything in the open tends to."),
        make_field(&P::cooling, "cooling")
            .set_range(0, 1)
            .set_help("How fast it does so. At 0, no heat comes or goes that way."),
        make_field(&P::eruptions, "eruptions")
            .set_range(0, 2)
            .set_help("How high the core pushes magma when it erupts. At 0 it never does."),
        make_field(&P::glow, "glow")
            .set_display_only()
            .set_range(0, 2)
            .set_help("How much hot things shine on their surroundings."),
        make_field(&P::size, "size")
            .set_range(128, max_size)
            .set_unit("cells")
            .set_resets_state()
            .set_help("Across the world. Changing it starts a new one."),
        make_field(&P::start, "start", {"planet", "empty"})
            .set_resets_state()
            .set_help("A living planet, or vacuum. Changing it starts a new world."),
        make_field(&P::volcanoes, "volcanoes")
            .set_range(0, 12)
            .set_resets_state()
            .set_help("How many a new planet has. Changing it starts a new world."),
    };
    return table;
}

} // namespace motes::planet
