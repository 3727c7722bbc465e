#include "engines/lattice/parameters.hpp"

#include "engines/lattice/axes.hpp"

namespace motes::lattice {

const Schema<Parameters>& get_parameter_schema() {
    using P = Parameters;
    static const Schema<P> schema{
        make_field(&P::is_blur_enabled, "blur")
            .set_label("Blurring")
            .set_shortcut('b')
            .set_help("Spread light sideways, so that a burst is a ring rather than separate dots."),
        make_field(&P::blur_rate, "blur_rate")
            .set_range(0, 0.5)
            .set_logarithmic()
            .set_unit("per tick")
            .set_help("The share of each magnitude handed to the direction on each side."),
        make_field(&P::fade, "fade")
            .set_range(0, 1)
            .set_logarithmic()
            .set_unit("per tick")
            .set_help("The share of all light that is lost."),
        make_field(&P::edges, "edges", {"open", "wrap", "mirror"})
            .set_help("Whether light leaves at the edge, comes round or is reflected."),
        make_field(&P::exposure, "exposure")
            .set_display_only()
            .set_range(-24, 24)
            .set_unit("stops")
            .set_help("Brightens the picture. The physics is not affected."),
        make_field(&P::contrast, "contrast")
            .set_display_only()
            .set_range(0.25, 4)
            .set_logarithmic()
            .set_help("At 1, black is 16 stops below white; at 2, eight."),
        make_field(&P::glow, "glow")
            .set_display_only()
            .set_range(0, 2)
            .set_help("How much bright light shines on its surroundings."),
        make_field(&P::width, "width")
            .set_range(1, max_grid_size)
            .set_unit("cells")
            .set_requires_rebuild()
            .set_help("Changing it re-arms the world and keeps what was painted."),
        make_field(&P::height, "height")
            .set_range(1, max_grid_size)
            .set_unit("cells")
            .set_requires_rebuild()
            .set_help("Changing it re-arms the world and keeps what was painted."),
        make_field(&P::direction_count, "directions")
            .set_range(4, max_direction_count)
            .set_requires_rebuild()
            .set_help("More give rounder rings. Changing it re-arms the world and keeps what was painted."),
        make_field(&P::speeds, "speeds")
            .set_requires_rebuild()
            .set_validator([](const Value& names) { Axes::validate_names(Axes::speeds, names); })
            .set_help("Up to 16, from 0.001 to 1 cell a tick, such as 0.25, 1. With none, all light moves at 1."),
        make_field(&P::bands, "bands")
            .set_requires_rebuild()
            .set_validator([](const Value& names) { Axes::validate_names(Axes::bands, names); })
            .set_help("Frequencies, drawn as colour: any of infrared, red, orange, yellow, green, cyan, blue, violet, "
                      "ultraviolet."),
        make_field(&P::types, "types")
            .set_requires_rebuild()
            .set_validator([](const Value& names) { Axes::validate_names(Axes::types, names); })
            .set_migration(Axes::migrate_types)
            .set_help(
                "Up to 16 kinds of particle, each a word and any charge, such as neutron, electron -1, proton +1."),
        make_field(&P::precision, "precision", {"single", "double"})
            .set_requires_rebuild()
            .set_help("Double keeps faint light beside bright, for twice the memory and time."),
    };
    return schema;
}

} // namespace motes::lattice
