#pragma once

#include "kernels/planet/cell.hpp"

#include <string_view>

namespace motes::planet {

/// Describes an array of one 16-bit value per cell.
struct PlaneSpec {
    const char* name;
    std::int16_t default_value = 0;  ///< Fills a new plane with its padding, and a plane that a save lacks.
    std::int16_t min = int16_min;    ///< A save with a lower value is rejected.
    bool is_double_buffered = false; ///< The plane has a second copy in `PlanetView::intermediate`.
    bool is_saved = true;            ///< The plane is in saves, keyframes and the hash.
    bool is_required = false;        ///< Every save format has the plane, so a save without it is rejected.
    bool is_dumped = false;          ///< `--dump` writes the saved plane to NAME.npy.
};

/// A row here is all that a plane needs to be allocated, saved and dumped. Kernels access it as `world["NAME"]`.
inline constexpr auto plane_table = std::to_array<PlaneSpec>({
    // Saved as material ids, which are independent of the bit layout of a cell.
    {.name = "cell", .default_value = wall_cell, .is_double_buffered = true, .is_saved = false},
    {.name = "temperature", .min = 0, .is_double_buffered = true, .is_required = true},
    // Hydraulic head: the height of the highest connected cell of this liquid.
    {.name = "head", .default_value = int16_min, .is_double_buffered = true, .is_required = true},
    {.name = "height", .is_saved = false},
    {.name = "gravity", .is_saved = false}, // Exact angle to the center; the lowest 3 bits hold the mask's direction.
    {.name = "proposal", .is_saved = false},
    {.name = "accepted", .is_saved = false},
});

/// A row of `plane_table`, looked up by name at compile time. An unknown name does not compile.
struct PlaneIndex {
    std::size_t value = 0;

    consteval PlaneIndex(const char* name) {
        while (std::string_view(plane_table.at(value).name) != name) {
            ++value;
        }
    }
};

/// Every pointer addresses cell (0, 0) of a plane that is padded on all sides.
struct PlaneSet {
    std::array<std::int16_t*, plane_table.size()> pointers;

    MOTES_HOST_DEVICE std::int16_t* operator[](PlaneIndex plane) const { return pointers[plane.value]; }
};

} // namespace motes::planet
