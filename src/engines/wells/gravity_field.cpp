#include "engines/wells/gravity_field.hpp"

#include <glm/geometric.hpp>

namespace motes::wells {
namespace {

/// Wells further apart are not paired, because the pair's floats would round their positions too coarsely.
constexpr double max_pair_distance = 2048;

WellPair make_well_pair(const Well& a, const Well& b, double step_seconds) {
    const double total_strength = a.strength + b.strength;
    const glm::vec2 midpoint((a.center + b.center) / 2.0);
    const glm::vec2 equilibrium(a.center + (b.center - a.center) * (a.strength / total_strength));
    const Vec2 half_offset = (b.center - a.center) / 2.0;
    const glm::vec2 offset(half_offset.y * half_offset.y - half_offset.x * half_offset.x,
                           -2 * half_offset.x * half_offset.y);
    const double softening_term = squared_softening * (4 * glm::dot(half_offset, half_offset) + squared_softening);
    const double kick_scale = -total_strength * step_seconds;
    return {midpoint, equilibrium, offset, static_cast<float>(softening_term), static_cast<float>(kick_scale)};
}

} // namespace

std::vector<WellPair> pair_wells(std::vector<Well> wells, double step_seconds) {
    std::erase_if(wells, [](const Well& well) { return well.strength == 0; });
    std::vector<WellPair> pairs;
    for (std::size_t index = 0; index < wells.size(); ++index) {
        const Well& well = wells[index];
        const bool has_partner =
            index + 1 < wells.size() && glm::distance(well.center, wells[index + 1].center) < max_pair_distance;
        index += has_partner ? 1 : 0;
        pairs.push_back(make_well_pair(well, has_partner ? wells[index] : Well{well.center, 0, 0}, step_seconds));
    }
    return pairs;
}

Vec2 compute_circular_velocity(const std::vector<Well>& wells, Vec2 point) {
    Vec2 acceleration(0.0);
    double stiffness = 0;
    for (const Well& well : wells) {
        const Vec2 to_center = well.center - point;
        const double coefficient = well.strength / (glm::dot(to_center, to_center) + squared_softening);
        acceleration += to_center * coefficient;
        stiffness += coefficient;
    }
    return stiffness > 0 ? Vec2(acceleration.y, -acceleration.x) / std::sqrt(stiffness) : Vec2(0.0);
}

} // namespace motes::wells
