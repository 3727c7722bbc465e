#pragma once

#include "kernels/math/shape.hpp"
#include "kernels/planet/planet_view.hpp"

namespace motes::planet {

/// The operation that a tool applies to the cells that it covers.
struct Brush {
    static constexpr int no_rank = -1;

    int filter_rank = no_rank; ///< If set, only cells of this rank are modified.
    int rank = no_rank;        ///< The rank to paint; `no_rank` changes only the temperature.
    int temperature = 0;       ///< Temperature of painted cells, or the increment if `rank` is `no_rank`.
};

struct PaintShape {
    static constexpr const char* name = "planet.paint_shape";
    PlanetView world;
    Brush brush;
    Shape shape;
    const std::int16_t* mask = nullptr; ///< If not null, cells that are 0 in this plane are skipped.

    MOTES_HOST_DEVICE void operator()(int x, int y) const {
        if ((mask != nullptr && mask[world.get_index(x, y)] == 0) || !shape.covers_cell(x, y)) {
            return;
        }
        const Int16Scalar cell = world.at("cell", x, y);
        // A bubble is drawn as its liquid, so the filter matches the liquid's rank.
        if (brush.filter_rank != Brush::no_rank && get_rank(cell).value() != brush.filter_rank) {
            return;
        }
        if (brush.rank != Brush::no_rank) {
            world.replace_cell(world.current, x, y, cell, brush.rank, brush.temperature);
        } else if (get_content_rank(cell) != world.materials->vacuum) {
            std::int16_t& temperature = world.at("temperature", x, y);
            temperature = static_cast<std::int16_t>(min(max(temperature + brush.temperature, 0), +max_temperature));
        }
    }
};

} // namespace motes::planet
