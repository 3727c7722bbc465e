#include "engines/wells/integrator.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <limits>

namespace motes::wells {
namespace {

/// After this many bounces in one half step, a particle stays in position for the rest of that half step.
constexpr int max_bounce_count = 32;

constexpr double infinite_seconds = std::numeric_limits<double>::infinity();

/// Moves one particle along straight segments between bounces, in double precision.
class DriftSolver {
public:
    DriftSolver(const Integrator& integrator, const Particle& particle)
        : wells_(integrator.wells), parameters_(integrator.parameters), position_(particle.position),
          velocity_(particle.velocity) {}

    Particle advance_by(double seconds) {
        if (!parameters_.well_collision) {
            position_ += velocity_ * seconds;
            apply_edges();
        } else {
            apply_edges();
            for (int bounce = 0; bounce < max_bounce_count && seconds > 0; ++bounce) {
                resolve_penetration();
                seconds -= advance_to_next_bounce(seconds);
            }
            resolve_penetration();
        }
        return {glm::clamp(glm::vec2(position_), -max_position, max_position), velocity_};
    }

private:
    void apply_edges() {
        for (int axis = 0; axis < 2 && parameters_.edges != Edges::open; ++axis) {
            if (position_[axis] >= 0 && position_[axis] <= world_size_[axis]) {
                continue;
            }
            const double crossing_count = std::floor(position_[axis] / world_size_[axis]);
            position_[axis] = std::clamp(position_[axis] - crossing_count * world_size_[axis], 0.0, world_size_[axis]);
            if (parameters_.edges == Edges::bounce && std::fmod(crossing_count, 2) != 0) {
                position_[axis] = world_size_[axis] - position_[axis];
                velocity_[axis] = -velocity_[axis];
            }
        }
    }

    /// Moves the particle out of all wells along one ray, which exits each of several overlapping wells only once.
    void resolve_penetration() {
        const auto contains_particle = [&](const Well& well) {
            const double radius = well.radius + well.get_skin_width() / 2;
            return glm::dot(position_ - well.center, position_ - well.center) < radius * radius;
        };
        Vec2 exit_direction(0.0);
        for (auto well = std::ranges::find_if(wells_, contains_particle); well != wells_.end();
             well = std::ranges::find_if(wells_, contains_particle)) {
            const Vec2 offset = position_ - well->center;
            if (exit_direction == Vec2(0.0)) {
                exit_direction = glm::length(offset) > 1e-9 ? glm::normalize(offset) : Vec2(1, 0);
            }
            const double radius = well->radius + well->get_skin_width();
            const double projection = glm::dot(offset, exit_direction);
            const double discriminant = projection * projection + radius * radius - glm::dot(offset, offset);
            position_ += exit_direction * (std::sqrt(discriminant) - projection);
        }
    }

    double get_seconds_to_well(const Well& well) const {
        const Vec2 offset = position_ - well.center;
        const double radius = well.radius + well.get_skin_width();
        const double approach_rate = -glm::dot(offset, velocity_);
        const double clearance = glm::dot(offset, offset) - radius * radius;
        const double discriminant = approach_rate * approach_rate - glm::dot(velocity_, velocity_) * clearance;
        const bool will_hit = approach_rate > 0 && discriminant > 0;
        return will_hit ? std::max(clearance, 0.0) / (approach_rate + std::sqrt(discriminant)) : infinite_seconds;
    }

    double get_seconds_to_edge(int axis) const {
        if (parameters_.edges == Edges::open || velocity_[axis] == 0) {
            return infinite_seconds;
        }
        return std::max(((velocity_[axis] > 0 ? world_size_[axis] : 0) - position_[axis]) / velocity_[axis], 0.0);
    }

    /// Returns the elapsed time, which is at most `seconds`.
    double advance_to_next_bounce(double seconds) {
        const int axis = get_seconds_to_edge(0) < get_seconds_to_edge(1) ? 0 : 1;
        double elapsed_seconds = std::min(seconds, get_seconds_to_edge(axis));
        const Well* hit_well = nullptr;
        for (const Well& well : wells_) {
            if (const double hit_seconds = get_seconds_to_well(well); hit_seconds < elapsed_seconds) {
                elapsed_seconds = hit_seconds;
                hit_well = &well;
            }
        }
        position_ += velocity_ * elapsed_seconds;
        if (hit_well != nullptr) {
            // The 1e-9 adds an outward velocity, so that a particle with restitution 0 does not collide again at once.
            const Vec2 normal = glm::normalize(position_ - hit_well->center);
            velocity_ -= normal * (glm::dot(velocity_, normal) * (1 + parameters_.restitution) - 1e-9);
        } else if (elapsed_seconds < seconds && parameters_.edges == Edges::wrap) {
            position_[axis] = velocity_[axis] > 0 ? 0 : world_size_[axis];
        } else if (elapsed_seconds < seconds) {
            velocity_[axis] = -velocity_[axis];
        }
        return elapsed_seconds;
    }

    const std::vector<Well>& wells_;
    const Parameters& parameters_;
    Vec2 world_size_{parameters_.width, parameters_.height};
    Vec2 position_;
    Vec2 velocity_;
};

} // namespace

Particle Integrator::step_particle(Particle particle) const {
    particle = DriftSolver(*this, particle).advance_by(half_step_seconds);
    for (const WellPair& pair : pairs) {
        pair.apply_kick(particle.position.x, particle.position.y, particle.velocity.x, particle.velocity.y);
    }
    return DriftSolver(*this, particle).advance_by(half_step_seconds);
}

} // namespace motes::wells
