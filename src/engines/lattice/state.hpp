#pragma once

#include "engines/lattice/light_field.hpp"
#include "engines/lattice/material_grid.hpp"
#include "engines/lattice/stepper.hpp"

#include <variant>

namespace motes::lattice {

/// The part of the state that is rebuilt when the size, the axes or the precision change.
template <class Real> struct Grids {
    LightField<Real> field;
    MaterialGrid<Real> material_grid;
    CellReduction injection;
    std::unique_ptr<Stepper<Real>> stepper;
};

using AnyGrids = std::variant<Grids<float>, Grids<double>>;

/// Returns the sizes of the types, bands, speeds, directions, rows and columns.
FieldShape get_light_shape(const Parameters& parameters);

struct State {
    Stream& stream;
    Parameters parameters;
    std::vector<Material> materials;
    AnyGrids grids = create_grids(parameters, {}, 0);
    Ledger ledger{stream};

    auto visit_grids(this auto& self, const auto& visitor) { return std::visit(visitor, self.grids); }
    AnyGrids create_grids(const Parameters& grid_parameters, const HostMaterialGrid& host_grid, Tick tick) const;

    /// Returns 0 (vacuum) for a tool that is not a material.
    std::uint8_t find_material_id(const std::string& tool) const;
    FieldList get_fields();
};

} // namespace motes::lattice
