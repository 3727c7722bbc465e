#pragma once

#include "kernels/lattice/channel.hpp"
#include "kernels/lattice/material.hpp"
#include "schema/schema.hpp"

namespace motes::lattice {

inline constexpr int max_grid_size = 4096;

enum class Precision : std::uint8_t { float32, float64 };

struct Parameters {
    bool is_blur_enabled = true;
    double blur_rate = 0.01;
    double fade = 0;
    Edges edges = Edges::open;
    double exposure = 0;
    double contrast = 1;
    double glow = 0.6;
    int width = 960;
    int height = 540;
    int direction_count = 32;
    NameList speeds;
    NameList bands;
    NameList types;
    Precision precision = Precision::float32;

    CellRect get_cell_bounds() const { return {0, 0, width, height}; }
    int get_padded_width() const { return divide_up(width, row_alignment) * row_alignment; }

    /// Returns whether the simulation can switch to `other` without rebuilding its state.
    bool has_same_layout(const Parameters& other) const {
        return width == other.width && height == other.height && direction_count == other.direction_count &&
               speeds == other.speeds && bands == other.bands && types == other.types && precision == other.precision;
    }
};

const Schema<Parameters>& get_parameter_schema();

} // namespace motes::lattice
