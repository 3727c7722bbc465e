#pragma once

#include "base/format.hpp"
#include "tests/support/test_helpers.hpp"

#include <cmath>
#include <numbers>

namespace motes::testing {

/// Returns a scene that starts as vacuum. `parameters` and `actions` are TOML without the enclosing braces or brackets.
inline std::string make_empty_planet_scene(int size, const std::string& parameters, const std::string& actions) {
    return format_text("engine = 'planet'\nparams = {{ size = {}, start = 'empty', {} }}\nactions = [{}]\n", size,
                       parameters, actions);
}

/// The cells of a planet, in polar coordinates about its center.
class PolarGrid {
public:
    struct Cell {
        int x;
        int y;
        double radius;
        double turns; ///< Angle as a fraction of a full turn, from 0 to 1.
        double kelvin;
    };

    explicit PolarGrid(const Simulation& simulation)
        : names_(simulation.get_engine().get_stat_names()), material_(simulation, "material"),
          temperature_(simulation, "temperature") {}

    const std::string& get_material(int x, int y) const { return names_.at(static_cast<std::size_t>(material_(x, y))); }
    double get_kelvin(int x, int y) const { return temperature_(x, y); }

    std::vector<Cell> find_cells(const std::string& name) const {
        std::vector<Cell> cells;
        const int center = material_.get_width() / 2;
        const auto target_id = static_cast<double>(std::ranges::find(names_, name) - names_.begin());
        material_.for_each_cell([&](int x, int y, double id) {
            if (id == target_id) {
                const double turns = std::atan2(y - center, x - center) / (2 * std::numbers::pi);
                cells.push_back(
                    {x, y, std::hypot(x - center, y - center), turns - std::floor(turns), get_kelvin(x, y)});
            }
        });
        return cells;
    }

    double count_cells(const std::string& name) const { return static_cast<double>(find_cells(name).size()); }

    template <class Predicate> double count_cells(const std::string& name, Predicate predicate) const {
        return static_cast<double>(std::ranges::count_if(find_cells(name), predicate));
    }

private:
    std::vector<std::string> names_;
    ExportedGrid material_;
    ExportedGrid temperature_;
};

} // namespace motes::testing
