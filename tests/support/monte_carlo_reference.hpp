#pragma once

#include "engines/lattice/material_grid.hpp"
#include "scene/scene.hpp"

#include <optional>

namespace motes::testing {

/// Monte Carlo simulation of a lattice scene, with particles of continuous position and heading. It has only the
/// material grid and name resolution in common with the lattice, so it serves as the reference for transport tests and
/// as the baseline of the accuracy benchmark.
///
/// Splitting and Russian roulette maintain about `particle_count` particles of similar magnitude. The `picture` action
/// and changes of size or axes are not supported.
class MonteCarloReference {
public:
    MonteCarloReference(Scene scene, std::size_t particle_count, std::uint64_t seed = 1);

    void advance_ticks(Tick tick_count);

    /// Returns the magnitude per cell in row-major order, for `channel` or summed over all channels.
    std::vector<double> get_cell_magnitudes(std::optional<int> channel = {}) const;
    double get_total_magnitude() const;

    /// Returns the cumulative magnitude that `material` has absorbed and not re-emitted.
    double get_absorbed_magnitude(const std::string& material) const {
        return absorbed_.at(find_material_id(material));
    }

private:
    struct Particle {
        Vec2 position;
        Vec2 heading;
        double magnitude;
        int channel;
    };

    /// The effect of one material on one channel.
    struct ChannelEffect {
        bool is_detected = false;
        double interaction_probability = 0;
        double refractive_index = 1;
        double rotation_radians = 0;
    };

    struct MaterialModel {
        lattice::MaterialKeys keys;
        std::vector<ChannelEffect> effects;
        lattice::Axes::OutputChannels output_channels;
        std::vector<bool> is_source_channel;
    };

    struct Source {
        Vec2 cell;
        std::optional<double> angle;
        double magnitude;
    };

    std::size_t find_material_id(const std::string& tool) const;
    int get_cell_index(Vec2 position) const {
        return material_grid_.get_view().get_index(round_to_cell(position.x), round_to_cell(position.y));
    }
    double draw_uniform() { return random_.get_uniform(draw_count_++); }

    void apply_due_actions();
    void apply_action(const Action& action, Random random);
    void emit_particles(const std::vector<Source>& sources, const std::vector<bool>& channels);
    void collect_sources();
    void advance_one_tick();
    void collide_particle(Particle& particle);
    void move_particle(Particle& particle);
    void apply_edge(Particle& particle, int axis) const;
    void resample_particles();

    Scene scene_;
    std::size_t target_particle_count_;
    Random random_;
    std::uint64_t draw_count_ = 0;
    lattice::Parameters parameters_;
    lattice::Axes axes_;
    std::shared_ptr<Stream> stream_ = create_cpu_device({.thread_count = 1})->create_stream();
    lattice::MaterialGrid<double> material_grid_;
    std::vector<MaterialModel> models_;
    std::vector<std::vector<Source>> sources_; ///< Indexed by material.
    std::vector<int> regrowing_cells_;         ///< Cell indices.
    /// Indexed by cell; empty unless a material has a threshold.
    std::vector<double> detected_totals_;
    std::vector<double> absorbed_;
    std::vector<Particle> particles_;
    Tick tick_ = 0;
    std::size_t next_action_ = 0;
};

} // namespace motes::testing
