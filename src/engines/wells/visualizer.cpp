#include "engines/wells/visualizer.hpp"

#include "engines/wells/tools.hpp"
#include "graphics/software_bloom.hpp"

#include <glm/geometric.hpp>

namespace motes::wells {
namespace {

/// Above this batch count, an evenly spaced sample of the batches is drawn.
constexpr int max_drawn_batch_count = 2048;

constexpr int preview_tick_count = 5 * ticks_per_second;
constexpr Rgb background_color{0.012F, 0.012F, 0.03F};

bool has_wrapped(glm::vec2 from, glm::vec2 to, const Parameters& parameters) {
    const Vec2 displacement = glm::abs(to - from);
    return parameters.edges == Edges::wrap &&
           (2 * displacement.x > parameters.width || 2 * displacement.y > parameters.height);
}

/// Returns the particle's position, interpolated between the last two points of `trail`.
glm::vec2 get_trail_head(const Trail& trail, const Parameters& parameters, const SplatTransform& transform) {
    const glm::vec2 current = trail.get_point_at_age(0);
    const glm::vec2 previous = trail.get_point_at_age(std::min(1, trail.get_point_count() - 1));
    return has_wrapped(previous, current, parameters)
               ? current
               : lerp(current, previous, transform.delay_seconds * ticks_per_second);
}

/// Returns the range of the segment parameter, from 0 to 1, that lies inside an image of `size`.
std::pair<float, float> clip_segment(glm::vec2 from, glm::vec2 to, Size size) {
    const glm::vec2 delta = glm::mix(to - from, glm::vec2(1e-20F), glm::equal(to, from));
    const glm::vec2 t_low = -from / delta;
    const glm::vec2 t_high = (glm::vec2(size.to_vec2()) - from) / delta;
    const glm::vec2 t_enter = glm::min(t_low, t_high);
    const glm::vec2 t_exit = glm::max(t_low, t_high);
    return {std::max({0.0F, t_enter.x, t_enter.y}), std::min({1.0F, t_exit.x, t_exit.y})};
}

/// Adds an antialiased line, with `weight` for each pixel of its length.
void splat_line(SplatBuffer& buffer, Size size, glm::vec2 from, glm::vec2 to, float weight, float color_value) {
    const auto [t_enter, t_exit] = clip_segment(from, to, size);
    if (t_enter >= t_exit) {
        return;
    }
    const float length =
        std::min(glm::distance(from, to) * (t_exit - t_enter), static_cast<float>(size.width + size.height));
    const int step_count = static_cast<int>(length) + 1;
    const float sample_weight = weight * length / static_cast<float>(step_count);
    for (int step = 0; step < step_count; ++step) {
        const float t = lerp(t_enter, t_exit, (static_cast<float>(step) + 0.5F) / static_cast<float>(step_count));
        const glm::vec2 position = glm::clamp(lerp(from, to, t), glm::vec2(0), glm::vec2(size.to_vec2())) + 0.5F;
        const glm::ivec2 pixel(position);
        const glm::vec2 fraction = position - glm::vec2(pixel);
        const auto make_corner_splat = [&](int dx, int dy) {
            const float area = (dx == 1 ? fraction.x : 1 - fraction.x) * (dy == 1 ? fraction.y : 1 - fraction.y);
            return SplatBuffer::make_splat(size.width, pixel.x + dx - 1, pixel.y + dy - 1, sample_weight * area,
                                           color_value);
        };
        buffer.add_splats(std::array{make_corner_splat(0, 0), make_corner_splat(1, 0), make_corner_splat(0, 1),
                                     make_corner_splat(1, 1)});
    }
}

/// Draws equipotential contours over a color gradient that shows the depth of the potential.
void shade_potential(Image& image, const Integrator& integrator, const SplatTransform& transform, const State& state) {
    constexpr float bands_per_e_fold = 7;
    float total_strength = 1e-20F;
    float origin_potential = 0;
    for (const WellConstants& well : integrator.well_constants) {
        total_strength += well.strength;
        origin_potential += well.compute_potential(0, 0);
    }
    state.cpu.parallel_for(image.size.height, [&](int y) {
        std::array<std::vector<float>, 2> rows;
        for (int dy = 0; dy < 2; ++dy) {
            rows[dy].resize(image.size.width + 1);
            const glm::vec2 start = transform.origin + glm::vec2(0, y + dy) / transform.scale;
            state.stepper.accumulate_potential(integrator.well_constants, start, 1 / transform.scale, rows[dy]);
        }
        for (int x = 0; x < image.size.width; ++x) {
            const float band = (origin_potential - rows[0][x]) / total_strength * bands_per_e_fold;
            const glm::vec2 slope = glm::vec2(rows[0][x + 1], rows[1][x]) - rows[0][x];
            const float bands_per_pixel = glm::length(slope / total_strength) * bands_per_e_fold + 1e-6F;
            const float contour =
                saturate(1.1F - std::abs(band - std::rint(band)) / bands_per_pixel) * saturate(1 - 3 * bands_per_pixel);
            const float depth = saturate(band / 20 + 0.1F);
            const Rgb color =
                lerp(Rgb(0.02F, 0.07F, 0.13F), Rgb(0.34F, 0.07F, 0.4F), depth) + Rgb(0.1F, 0.2F, 0.24F) * contour;
            image.pixels[static_cast<std::size_t>(y) * image.size.width + x] = pack_pixel(color, 0);
        }
    });
}

void add_wells(PrimitiveList& primitives, const std::vector<Well>& wells, bool is_solid, double pixel_size) {
    for (const Well& well : wells) {
        const double radius = std::max(well.radius, 3 * pixel_size);
        Primitive halo = Primitive::make_disc(well.center, radius * 1.05, {0.45F, 0.4F, 1, 0.3F});
        halo.feather_width = radius * 1.1;
        primitives.push_back(halo);
        primitives.push_back(Primitive::make_disc(well.center, radius, {0.01F, 0.01F, 0.04F, is_solid ? 1 : 0.55F}));
        primitives.push_back(Primitive::make_ring(well.center, radius, (is_solid ? 2.2 : 1.1) * pixel_size,
                                                  {0.72F, 0.72F, 1, is_solid ? 1 : 0.7F}));
    }
}

void add_trajectory(PrimitiveList& primitives, Particle particle, const Integrator& integrator, double pixel_size) {
    const Vec2 start = particle.position;
    add_arrow(primitives, start, start + Vec2(particle.velocity), 1.5 * pixel_size, 6 * pixel_size, {1, 1, 1, 0.9F});
    for (int tick = 0; tick < preview_tick_count; ++tick) {
        for (int substep = 0; substep < integrator.parameters.substeps; ++substep) {
            particle = integrator.step_particle(particle);
        }
        primitives.push_back(
            Primitive::make_disc(particle.position, 1.5 * pixel_size,
                                 {0.6F, 1, 0.8F, 1 - 0.85F * static_cast<float>(tick) / preview_tick_count}));
    }
}

/// Returns the wells of `state`, without its particles, after the previewed action of a drag tool.
State apply_preview(const State& state, const std::optional<Action>& preview) {
    State result{state.cpu, state.parameters, state.wells};
    for (const Tool& tool : get_tool_table().get_tools()) {
        if (preview && preview->tool == tool.name && tool.gesture == Tool::Gesture::drag) {
            get_tool_table().apply_action(result, *preview, {});
        }
    }
    return result;
}

class WellsVisualizer final : public Visualizer {
public:
    explicit WellsVisualizer(const State& state) : state_(state) {}

    Frame build_frame(const ViewRequest& request) override {
        const Parameters& parameters = state_.parameters;
        Frame frame{.request = request, .geometry = {state_.get_bounds(), parameters.edges == Edges::open}};
        const State preview = apply_preview(state_, request.preview);
        const Integrator integrator{preview.wells, parameters};
        const Size size = SplatBuffer::compute_size(request.size);
        const Projection projection(frame.geometry.bounds, request.camera, size);
        const double scale = projection.get_scale();
        const SplatTransform transform{projection.get_visible_rect().min, static_cast<float>(scale), size,
                                       static_cast<float>(request.interpolation_delay / ticks_per_second),
                                       static_cast<float>(parameters.hot_speed)};

        // The exposure falls with the particle density, so that the image does not saturate and looks the same at any
        // size and zoom.
        const double drawn_count = std::min<double>(state_.particle_count, max_drawn_batch_count * batch_capacity);
        const double world_pixels = scale * scale * parameters.width * parameters.height;
        const auto exposure = static_cast<float>(std::clamp(0.12 * world_pixels / (drawn_count + 1), 0.02, 1.0));
        const double min_side = std::min(size.width, size.height);
        splat_buffer_.clear(size);
        splat_particles(transform);
        splat_trails(transform,
                     static_cast<float>(min_side / 110 / std::pow(state_.trails.size() + 1, 0.33)) / exposure);

        Image image(size);
        if (request.view == "potential") {
            shade_potential(image, integrator, transform, state_);
        } else {
            std::ranges::fill(image.pixels, pack_pixel(background_color, 0));
        }
        state_.cpu.parallel_for(size.height, [&](int y) {
            const std::span pixels(&image.pixels[static_cast<std::size_t>(y) * size.width], size.width);
            state_.stepper.shade_row(splat_buffer_.get_row(y), exposure * static_cast<float>(parameters.brightness),
                                     pixels);
        });
        apply_bloom(image, 0.025 * min_side, 1.3, state_.cpu);
        frame.layers.push_back({std::move(image), projection.get_visible_rect(), projection.get_visible_rect(), true});

        const double pixel_size = std::max(1.0, min_side / 720) / scale;
        if (parameters.edges != Edges::open) {
            frame.primitives.push_back({.center = frame.geometry.bounds.get_center(),
                                        .half_size = frame.geometry.bounds.get_size() / 2.0,
                                        .outline_width = 1.5 * pixel_size,
                                        .color = {0.5F, 0.5F, 0.8F, parameters.edges == Edges::bounce ? 0.9F : 0.35F}});
        }
        add_wells(frame.primitives, preview.wells, parameters.well_collision, pixel_size);
        const double head_radius = (state_.trails.size() > 100 ? 1.3 : 2.6) * pixel_size;
        for (const Trail& trail : state_.trails) {
            const Particle particle = state_.get_particle(trail.particle_index);
            const Rgb color = lerp(get_speed_color(glm::length(particle.velocity) / transform.hot_speed), Rgb(1), 0.6F);
            frame.primitives.push_back(
                Primitive::make_disc(get_trail_head(trail, parameters, transform), head_radius, {color, 1}));
        }
        if (preview.particle_count > 0) {
            add_trajectory(frame.primitives, preview.get_particle(0), integrator, pixel_size);
        }
        return frame;
    }

private:
    void splat_particles(const SplatTransform& transform) {
        const int batch_count = std::min(state_.get_batch_count(), max_drawn_batch_count);
        splats_.resize(static_cast<std::size_t>(batch_count) * batch_capacity);
        state_.cpu.parallel_for(batch_count, [&](int slot) {
            const auto batch_index = static_cast<int>(std::int64_t{slot} * state_.get_batch_count() / batch_count);
            state_.stepper.make_splats(state_.batches[batch_index], transform,
                                       &splats_[static_cast<std::size_t>(slot) * batch_capacity]);
        });
        splat_buffer_.add_splats(std::span(splats_).first(std::min(splats_.size(), state_.particle_count)));
    }

    void splat_trails(const SplatTransform& transform, float weight) {
        const auto to_pixels = [&](glm::vec2 point) { return (point - transform.origin) * transform.scale; };
        const auto lifetime_ticks = static_cast<float>(state_.parameters.trail * ticks_per_second);
        for (const Trail& trail : state_.trails) {
            for (int age = 0; age + 1 < trail.get_point_count() && static_cast<float>(age) < lifetime_ticks; ++age) {
                const glm::vec2 older = trail.get_point_at_age(age + 1);
                const glm::vec2 newer = trail.get_point_at_age(age);
                if (has_wrapped(older, newer, state_.parameters)) {
                    continue;
                }
                const float fade = 1 - static_cast<float>(age) / lifetime_ticks;
                const float speed = glm::distance(older, newer) * ticks_per_second;
                splat_line(splat_buffer_, transform.size, to_pixels(older),
                           to_pixels(age == 0 ? get_trail_head(trail, state_.parameters, transform) : newer),
                           std::min(weight * fade * fade, 900.0F), std::min(speed / transform.hot_speed, 1.0F));
            }
        }
    }

    const State& state_;
    SplatBuffer splat_buffer_;
    std::vector<SplatBuffer::Splat> splats_;
};

} // namespace

std::unique_ptr<Visualizer> create_visualizer(const State& state) {
    return std::make_unique<WellsVisualizer>(state);
}

} // namespace motes::wells
