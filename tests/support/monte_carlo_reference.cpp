#include "tests/support/monte_carlo_reference.hpp"

#include "engines/lattice/tools.hpp"
#include "schema/shapes.hpp"

#include <glm/geometric.hpp>
#include <numbers>
#include <numeric>
#include <stdexcept>

namespace motes::testing {
namespace {

constexpr double tau = 2 * std::numbers::pi;

Vec2 rotate_vector(Vec2 vector, double angle) {
    return vector * std::cos(angle) + Vec2(-vector.y, vector.x) * std::sin(angle);
}

} // namespace

MonteCarloReference::MonteCarloReference(Scene scene, std::size_t particle_count, std::uint64_t seed)
    : scene_(std::move(scene)), target_particle_count_(particle_count), random_(seed),
      parameters_(lattice::get_parameter_schema().read_values(scene_.parameters)), axes_(parameters_),
      material_grid_(*stream_, parameters_, scene_.materials, {}), absorbed_(scene_.materials.size() + 1) {
    for (std::size_t material_id = 0; material_id <= scene_.materials.size(); ++material_id) {
        const auto keys = lattice::get_material_schema().read_values(
            material_id == 0 ? ValueMap() : scene_.materials[material_id - 1].values);
        MaterialModel model{keys,
                            {},
                            axes_.get_output_channels(keys.gives),
                            axes_.select_channels(lattice::Axes::remove_shift_keywords(keys.gives))};
        const std::vector<bool> is_affected = keys.get_affected_channels(axes_);
        for (int channel = 0; channel < axes_.get_channel_count(); ++channel) {
            const double cross_section = -std::log1p(-keys.interact);
            const ChannelEffect effect{true, -std::expm1(-cross_section * axes_.get_speed(channel)),
                                       keys.index + keys.dispersion * axes_.get_spectral_position(channel),
                                       keys.field * axes_.get_charge(channel)};
            model.effects.push_back(is_affected[channel] ? effect : ChannelEffect{});
        }
        models_.push_back(std::move(model));
    }
    collect_sources();
    apply_due_actions();
}

void MonteCarloReference::advance_ticks(Tick tick_count) {
    for (const Tick end = tick_ + tick_count; tick_ < end; apply_due_actions()) {
        advance_one_tick();
        ++tick_;
    }
}

std::vector<double> MonteCarloReference::get_cell_magnitudes(std::optional<int> channel) const {
    std::vector<double> cells(static_cast<std::size_t>(parameters_.width) * parameters_.height);
    for (const Particle& particle : particles_) {
        if (particle.channel == channel.value_or(particle.channel)) {
            cells.at(round_to_cell(particle.position.y) * parameters_.width + round_to_cell(particle.position.x)) +=
                particle.magnitude;
        }
    }
    return cells;
}

double MonteCarloReference::get_total_magnitude() const {
    return std::transform_reduce(particles_.begin(), particles_.end(), 0.0, std::plus(),
                                 std::mem_fn(&Particle::magnitude));
}

std::size_t MonteCarloReference::find_material_id(const std::string& tool) const {
    const auto match = std::ranges::find(scene_.materials, tool, &Material::name);
    return match == scene_.materials.end() ? 0 : match - scene_.materials.begin() + 1;
}

void MonteCarloReference::apply_due_actions() {
    const std::size_t first = next_action_;
    // Shapes use the same random streams as in a Simulation.
    for (std::uint64_t tool_count = 0;
         next_action_ < scene_.actions.size() && scene_.actions[next_action_].tick == tick_;) {
        const Action& action = scene_.actions[next_action_++];
        apply_action(action,
                     Random(scene_.seed).derive_stream(static_cast<std::uint64_t>(tick_)).derive_stream(tool_count));
        tool_count += action.tool.empty() ? 0 : 1;
    }
    if (next_action_ > first) {
        collect_sources();
    }
}

void MonteCarloReference::apply_action(const Action& action, Random random) {
    if (action.tool.empty() || action.tool == "picture") {
        scene_.parameters = merge_values(scene_.parameters, action.values);
        const lattice::Parameters before =
            std::exchange(parameters_, lattice::get_parameter_schema().read_values(scene_.parameters));
        if (!action.tool.empty() || !before.has_same_layout(parameters_)) {
            throw std::invalid_argument(
                "MonteCarloReference does not support the 'picture' action or a change of size or axes");
        }
        return;
    }
    if (action.tool == "rearm") {
        particles_.clear();
        material_grid_.refill_stock();
        return;
    }
    const lattice::EmitterArguments arguments = lattice::get_emitter_schema().read_values(action.values);
    const auto angle = action.tool == "beam" ? std::optional(arguments.angle / 360 * tau) : std::nullopt;
    std::vector<Source> sources;
    for (const Shape& shape : make_shapes(action.values, random)) {
        if (action.tool != "burst" && action.tool != "beam") {
            material_grid_.paint_shape(shape, static_cast<std::uint8_t>(find_material_id(action.tool)),
                                       arguments.get_angle());
            continue;
        }
        const CellRect cells = shape.get_bounds().intersect(material_grid_.get_view().get_cell_bounds());
        for (int y = cells.top; y < cells.bottom; ++y) {
            for (int x = cells.left; x < cells.right; ++x) {
                if (shape.covers_cell(x, y)) {
                    sources.push_back({{x, y}, angle, arguments.magnitude});
                }
            }
        }
    }
    emit_particles(sources, arguments.select_channels(axes_));
}

void MonteCarloReference::emit_particles(const std::vector<Source>& sources, const std::vector<bool>& channels) {
    if (sources.empty() || sources.front().magnitude == 0) {
        return;
    }
    const double added = sources.front().magnitude * static_cast<double>(sources.size());
    const double target_magnitude = (get_total_magnitude() + added) / static_cast<double>(target_particle_count_);
    for (const Source& source : sources) {
        const double channel_magnitude = source.magnitude / static_cast<double>(std::ranges::count(channels, true));
        const auto count = static_cast<int>(std::ceil(channel_magnitude / target_magnitude));
        for (int channel = 0; channel < axes_.get_channel_count(); ++channel) {
            for (int particle_index = 0; particle_index < count && channels[channel]; ++particle_index) {
                const Vec2 jitter{draw_uniform() - 0.5, draw_uniform() - 0.5};
                const double angle = source.angle.value_or(tau * (particle_index + draw_uniform()) / count);
                particles_.push_back(
                    {source.cell + jitter, rotate_vector({1, 0}, angle), channel_magnitude / count, channel});
            }
        }
    }
}

void MonteCarloReference::collect_sources() {
    const lattice::MaterialGridView& materials = material_grid_.get_view();
    sources_.assign(models_.size(), {});
    regrowing_cells_.clear();
    for (int y = 0; y < materials.height; ++y) {
        for (int x = 0; x < materials.width; ++x) {
            const int cell = materials.get_index(x, y);
            const lattice::MaterialKeys& keys = models_[materials.material_ids[cell]].keys;
            if (keys.shine > 0) {
                const auto beam_angle =
                    keys.aimed ? std::optional(tau * materials.angle[cell] / full_turn) : std::nullopt;
                sources_[materials.material_ids[cell]].push_back({{x, y}, beam_angle, keys.shine});
            }
            if (keys.regrow > 0) {
                regrowing_cells_.push_back(cell);
            }
            detected_totals_.resize(keys.threshold > 0 ? material_grid_.get_interactions().cell_count
                                                       : detected_totals_.size());
        }
    }
}

void MonteCarloReference::advance_one_tick() {
    const lattice::MaterialGridView& materials = material_grid_.get_view();
    for (const int cell : regrowing_cells_) {
        const lattice::MaterialKeys& keys = models_[materials.material_ids[cell]].keys;
        material_grid_.get_interactions().stock[cell] =
            std::min(material_grid_.get_interactions().stock[cell] + keys.regrow, keys.stock);
    }
    if (!detected_totals_.empty()) {
        std::ranges::fill(detected_totals_, 0);
        for (const Particle& particle : particles_) {
            const int cell = get_cell_index(particle.position);
            detected_totals_[cell] +=
                models_[materials.material_ids[cell]].effects[particle.channel].is_detected ? particle.magnitude : 0;
        }
    }
    for (Particle& particle : particles_) {
        collide_particle(particle);
        move_particle(particle);
    }
    const std::size_t old_count = particles_.size();
    for (std::size_t material_id = 0; material_id < sources_.size(); ++material_id) {
        emit_particles(sources_[material_id], models_[material_id].is_source_channel);
    }
    for (Particle& particle : std::span(particles_).subspan(old_count)) {
        particle.magnitude *=
            models_[materials.material_ids[get_cell_index(particle.position)]].keys.aimed ? 1 : 1 - parameters_.fade;
        move_particle(particle);
    }
    resample_particles();
}

void MonteCarloReference::collide_particle(Particle& particle) {
    if (const double blur_sample = parameters_.is_blur_enabled ? draw_uniform() : 1;
        blur_sample < 2 * parameters_.blur_rate) {
        particle.heading = rotate_vector(particle.heading, (blur_sample < parameters_.blur_rate ? tau : -tau) /
                                                               parameters_.direction_count);
    }
    const int cell = get_cell_index(particle.position);
    const int material_id = material_grid_.get_view().material_ids[cell];
    const MaterialModel& model = models_[material_id];
    const ChannelEffect& effect = model.effects[particle.channel];
    if (effect.interaction_probability > 0 && draw_uniform() < effect.interaction_probability) {
        double& stock = material_grid_.get_interactions().stock[cell];
        const bool is_above_threshold = detected_totals_.empty() || detected_totals_[cell] >= model.keys.threshold;
        const double gain = std::min(particle.magnitude * (model.keys.emit - 1), is_above_threshold ? stock : 0);
        stock -= std::max(gain, 0.0);
        absorbed_[material_id] -= std::min(gain, 0.0);
        const auto& [bases, offsets] = model.output_channels;
        const auto output_index = static_cast<std::size_t>(draw_uniform() * static_cast<double>(offsets.size()));
        particle = {particle.position, rotate_vector({1, 0}, tau * draw_uniform()), particle.magnitude + gain,
                    bases[particle.channel] + offsets[output_index]};
    }
    particle.magnitude *= 1 - parameters_.fade;
    if (effect.rotation_radians != 0) {
        particle.heading = rotate_vector(particle.heading, effect.rotation_radians);
    }
}

void MonteCarloReference::move_particle(Particle& particle) {
    const Vec2 before = particle.position;
    particle.position += particle.heading * axes_.get_speed(particle.channel);
    apply_edge(particle, 0);
    apply_edge(particle, 1);
    const lattice::MaterialGridView& materials = material_grid_.get_view();
    const int from_cell = get_cell_index(before);
    const int to_cell = particle.magnitude > 0 ? get_cell_index(particle.position) : from_cell;
    if (materials.material_ids[from_cell] == materials.material_ids[to_cell]) {
        return;
    }
    const double reflectance = models_[materials.material_ids[to_cell]].keys.reflect;
    const double index_ratio = models_[materials.material_ids[from_cell]].effects[particle.channel].refractive_index /
                               models_[materials.material_ids[to_cell]].effects[particle.channel].refractive_index;
    if (reflectance == 0 && index_ratio == 1) {
        return;
    }
    const Vec2 normal = rotate_vector(
        {1, 0}, tau * materials.angle[reflectance == 0 && index_ratio > 1 ? from_cell : to_cell] / full_turn);
    const double normal_component = glm::dot(particle.heading, normal);
    const Vec2 tangential = (particle.heading - normal * normal_component) * index_ratio;
    if (reflectance == 0 && glm::length(tangential) < 1) {
        particle.heading =
            tangential + normal * std::copysign(std::sqrt(1 - glm::dot(tangential, tangential)), normal_component);
        return;
    }
    // On the staircase of a sloping surface, the particle may already point outward; it is then displaced along the
    // normal.
    const Vec2 cell_step(round_to_cell(particle.position.x) - round_to_cell(before.x),
                         round_to_cell(particle.position.y) - round_to_cell(before.y));
    const Vec2 outward_normal = glm::dot(cell_step, normal) > 0 ? -normal : normal;
    particle.position = before;
    if (glm::dot(particle.heading, outward_normal) < 0) {
        particle.heading -= normal * (2 * normal_component);
        particle.magnitude *= reflectance > 0 ? reflectance : 1;
    } else if (const Vec2 displaced = before + outward_normal * 0.5;
               materials.get_cell_bounds().contains(round_to_cell(displaced.x), round_to_cell(displaced.y)) &&
               materials.material_ids[get_cell_index(displaced)] == materials.material_ids[from_cell]) {
        particle.position = displaced;
    }
}

void MonteCarloReference::apply_edge(Particle& particle, int axis) const {
    const double size = axis == 0 ? parameters_.width : parameters_.height;
    const double from_edge = particle.position[axis] + 0.5;
    if (from_edge >= 0 && from_edge < size) {
        return;
    }
    if (parameters_.edges == lattice::Edges::open) {
        particle.magnitude = 0;
    } else if (parameters_.edges == lattice::Edges::wrap) {
        particle.position[axis] += from_edge < 0 ? size : -size;
    } else {
        particle.position[axis] -= 2 * (from_edge < 0 ? from_edge : from_edge - size);
        particle.heading[axis] = -particle.heading[axis];
    }
}

void MonteCarloReference::resample_particles() {
    const double target_magnitude = get_total_magnitude() / static_cast<double>(target_particle_count_);
    const std::size_t count = particles_.size();
    for (std::size_t particle_index = 0; particle_index < count && target_magnitude > 0; ++particle_index) {
        double& magnitude = particles_[particle_index].magnitude;
        if (magnitude < target_magnitude / 2) {
            magnitude = draw_uniform() * target_magnitude < magnitude ? target_magnitude : 0;
        } else if (magnitude > 2 * target_magnitude) {
            const auto split_count = static_cast<std::size_t>(magnitude / target_magnitude);
            magnitude /= static_cast<double>(split_count);
            particles_.insert(particles_.end(), split_count - 1, Particle(particles_[particle_index]));
        }
    }
    std::erase_if(particles_, [](const Particle& particle) { return particle.magnitude == 0; });
}

} // namespace motes::testing
