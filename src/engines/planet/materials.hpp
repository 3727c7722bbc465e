#pragma once

#include "kernels/planet/planet_view.hpp"
#include "schema/action.hpp"
#include "schema/schema.hpp"

namespace motes::planet {

inline constexpr double max_kelvin = 1.0 * max_temperature / units_per_kelvin;

/// The keys of one material definition.
struct MaterialKeys {
    State state = State::powder;
    double density = 1500;
    double flow = -1; ///< A negative value selects the default for `state`.
    double wander = 0;
    double temperature = 288;
    double conductivity = 0.05;
    double cooling = 0.002;
    bool holds_temperature = false;
    double hot_above = 0;
    std::string when_hot;
    double cold_below = 0;
    std::string when_cold;
    double lifetime = 0;
    std::string when_old;
    bool pumps = false;
    double erupts_at = 0;
    std::string color = "#b48ce6";
    double grain = 0.25;
    double glow = 0;
    double opacity = 0.75;
    std::string group = "Basics";
    std::string help;
};

enum class Side : std::uint8_t { any, above, below };

struct ReactionKeys {
    NameList with;
    NameList except;
    std::string becomes;
    std::string makes;
    double chance = 1;
    double warmer_than = 0;
    Side side = Side::any;
};

const Schema<MaterialKeys>& get_material_schema();
const Schema<ReactionKeys>& get_reaction_schema();

void validate_material(const Material& material, const std::vector<Material>& all_materials);

/// The materials of a scene. User-visible ids follow definition order, with vacuum as 0. Cells store ranks, which
/// follow density order.
class MaterialRegistry {
public:
    explicit MaterialRegistry(const std::vector<Material>& materials);

    const NameList& get_names() const { return names_; }
    const MaterialKeys& get_keys(int rank) const { return keys_[get_id(rank)]; }
    int size() const { return static_cast<int>(names_.size()); }

    std::uint8_t get_id(int rank) const { return ids_[rank]; }
    int get_rank(int id) const { return ranks_[id]; }
    int find_rank(const std::string& name) const;
    const MaterialTable& get_table() const { return *table_; }

private:
    void compile_material(int rank);
    void add_reaction(int rank, const ReactionKeys& reaction);

    NameList names_;
    std::vector<MaterialKeys> keys_;
    std::vector<std::uint8_t> ids_;
    std::array<int, LookupTable::capacity> ranks_{};
    std::unique_ptr<MaterialTable> table_ = std::make_unique<MaterialTable>();
};

/// Converts `kelvin` to the units of the temperature plane.
int from_kelvin(double kelvin);

} // namespace motes::planet
