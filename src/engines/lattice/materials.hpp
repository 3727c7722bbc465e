#pragma once

#include "engines/lattice/axes.hpp"
#include "schema/action.hpp"

#include <limits>

namespace motes::lattice {

/// One thousandth of `max_emission`, so that no source is capped.
inline constexpr double max_source_magnitude = 1e15;

inline constexpr std::array<std::string_view, 7> ledger_stat_names{"total",   "injected", "released", "absorbed",
                                                                   "escaped", "faded",    "rounding"};

struct MaterialKeys {
    double interact = 0;
    double emit = 0;
    double stock = std::numeric_limits<double>::infinity();
    double regrow = 0;
    double threshold = 0;
    double shine = 0;
    bool aimed = false;
    double reflect = 0;
    NameList takes;
    NameList spares;
    NameList gives;
    double index = 1;
    double dispersion = 0;
    double field = 0;
    bool detects = false;
    bool pictured = true;
    std::string color = "#b48ce6";
    std::string help;

    /// Returns, for each channel, whether the material acts on it.
    std::vector<bool> get_affected_channels(const Axes& axes) const;
};

const Schema<MaterialKeys>& get_material_schema();
void validate_material(const Material& material, const std::vector<Material>& materials);

/// Throws InputError if a material names a speed, band or type that is not in `axes`.
void validate_material_channels(const std::vector<Material>& materials, const Axes& axes);

/// The kernels' tables for one set of parameters. Vacuum comes first, followed by each material.
template <class Real> struct MaterialTables {
    MaterialTables(const std::vector<Material>& materials, const Parameters& parameters);

    std::vector<MaterialTraits> traits;
    std::vector<Reaction<Real>> reactions;
    std::vector<ChannelCoefficients<Real>> coefficient_table;
};

} // namespace motes::lattice
