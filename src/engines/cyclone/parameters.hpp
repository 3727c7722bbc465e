#pragma once

#include "schema/schema.hpp"

namespace motes::cyclone {

inline constexpr int max_segment_count = 1024;

enum class InitialPlacement : std::uint8_t { ground, funnel };
enum class TerrainType : std::uint8_t { hills, flat, dunes, canyon, ramp };

struct Parameters {
    int particles = 1'000'000;
    double strength = 18;
    double spin = 3;
    double height = 44;
    double base_radius = 1.5;
    double top_radius = 12;
    double flare = 1.5;
    double scale = 1;
    double tilt = 0;
    double tilt_towards = 0;
    double wander = 1;
    double turns = 8;
    int segments = 64;
    double range = 10;
    double inflow = 60;
    double gravity = 9.81;
    double drag = 5;
    double variety = 1.4;
    bool rebirth = true;
    InitialPlacement start = InitialPlacement::ground;
    TerrainType terrain = TerrainType::hills;
    double relief = 1;
    double opacity = 1;
    double storm = 1;
    bool show_helix = false;
    bool show_vectors = false;
};

inline const Schema<Parameters>& get_parameter_schema() {
    using P = Parameters;
    static const Schema<P> schema{
        make_field(&P::show_helix, "show_helix")
            .set_display_only()
            .set_shortcut('h')
            .set_help("Draws the helix over the picture."),
        make_field(&P::show_vectors, "show_vectors")
            .set_display_only()
            .set_shortcut('f')
            .set_help("Draws the force of each segment."),
        make_field(&P::strength, "strength")
            .set_range(0, 200)
            .set_unit("per s²")
            .set_logarithmic()
            .set_help("A segment accelerates dust at its front point by this times its own vector."),
        make_field(&P::spin, "spin").set_range(-30, 30).set_unit("rad/s").set_help("How fast the helix turns."),
        make_field(&P::wander, "wander").set_range(0, 5).set_help("How fast it roams. At 0 it stays where it is."),
        make_field(&P::scale, "scale").set_range(0.1, 3).set_help("Multiplies the height, the radii and the range."),
        make_field(&P::tilt, "tilt").set_range(0, 80).set_unit("degrees").set_help("Of its axis, from upright."),
        make_field(&P::tilt_towards, "tilt_towards")
            .set_range(-180, 180)
            .set_unit("degrees")
            .set_help("Which way it tilts, from +x towards +z."),
        make_field(&P::height, "height").set_range(1, 200).set_help("Of the helix."),
        make_field(&P::base_radius, "base_radius").set_range(0, 60).set_help("Of the helix, at its foot."),
        make_field(&P::top_radius, "top_radius").set_range(0, 60).set_help("Of the helix, at its top."),
        make_field(&P::flare, "flare").set_range(0.2, 6).set_help("1 is a straight cone; more is a trumpet."),
        make_field(&P::turns, "turns").set_range(0, 64).set_help("How often the helix winds round."),
        make_field(&P::segments, "segments")
            .set_range(1, max_segment_count)
            .set_logarithmic()
            .set_help("Force vectors along the helix."),
        make_field(&P::range, "range")
            .set_range(0.1, 100)
            .set_logarithmic()
            .set_help("A segment's force fades to nothing this far away."),
        make_field(&P::inflow, "inflow")
            .set_range(0, 90)
            .set_unit("degrees")
            .set_help("Turns each force towards the axis. At 0 the dust is flung away."),
        make_field(&P::gravity, "gravity").set_range(0, 100).set_unit("per s²").set_help("The pull downwards."),
        make_field(&P::drag, "drag").set_range(0, 50).set_unit("per s").set_help("How quickly the air slows a grain."),
        make_field(&P::variety, "variety")
            .set_range(1, 4)
            .set_help("Drag differs from grain to grain by this factor either way."),
        make_field(&P::rebirth, "rebirth")
            .set_help("Dust that passes the top, or is left behind, starts again at the foot."),
        make_field(&P::start, "start", {"ground", "funnel"})
            .set_help(
                "Dust starts around the foot, or within 4 of the funnel's wall. Changing it scatters the dust anew."),
        make_field(&P::particles, "particles")
            .set_range(1, 2e9)
            .set_requires_rebuild()
            .set_help("Grains of dust. Changing it scatters the dust anew."),
        make_field(&P::terrain, "terrain", {"hills", "flat", "dunes", "canyon", "ramp"})
            .set_help("The land, under whatever you have raised and lowered."),
        make_field(&P::relief, "relief").set_range(0, 3).set_help("Multiplies the land's heights."),
        make_field(&P::opacity, "opacity")
            .set_display_only()
            .set_range(0.05, 8)
            .set_logarithmic()
            .set_help("How thick the dust looks."),
        make_field(&P::storm, "storm").set_display_only().set_range(0, 1).set_help("How dark the cloud is."),
    };
    return schema;
}

} // namespace motes::cyclone
