#pragma once

#include "schema/schema.hpp"

namespace motes::wells {

inline constexpr int ticks_per_second = 32;

enum class Edges : std::uint8_t { open, wrap, bounce };

struct Parameters {
    bool well_collision = false;
    double restitution = 0.8;
    Edges edges = Edges::open;
    int substeps = 1;
    double trail = 3;
    double brightness = 1;
    double hot_speed = 300;
    int width = 1280;
    int height = 720;
};

inline const Schema<Parameters>& get_parameter_schema() {
    using P = Parameters;
    static const Schema<P> schema{
        make_field(&P::well_collision, "well_collision")
            .set_label("Well Collision")
            .set_shortcut('c')
            .set_help("Particles bounce off wells. Without it they pass inside, and may be flung out."),
        make_field(&P::restitution, "restitution")
            .set_range(0, 1)
            .set_label("Bounce")
            .set_help("The share of its speed towards a well with which a particle leaves it."),
        make_field(&P::edges, "edges", {"open", "wrap", "bounce"})
            .set_help("Beyond open edges particles go on, and come back."),
        make_field(&P::substeps, "substeps")
            .set_range(1, 256)
            .set_logarithmic()
            .set_help("Force sums a tick. More tame close passes."),
        make_field(&P::trail, "trail")
            .set_display_only()
            .set_range(0, 16)
            .set_unit("s")
            .set_help("How long a trail takes to fade."),
        make_field(&P::brightness, "brightness")
            .set_display_only()
            .set_range(0.05, 20)
            .set_logarithmic()
            .set_help("Of particles and trails."),
        make_field(&P::hot_speed, "hot_speed")
            .set_display_only()
            .set_range(1, 5000)
            .set_unit("per s")
            .set_logarithmic()
            .set_help("The speed that is drawn hottest."),
        make_field(&P::width, "width").set_range(1, 100'000).set_requires_rebuild().set_help("Between the edges."),
        make_field(&P::height, "height").set_range(1, 100'000).set_requires_rebuild().set_help("Between the edges."),
    };
    return schema;
}

} // namespace motes::wells
