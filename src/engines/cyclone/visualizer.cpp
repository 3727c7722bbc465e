#include "engines/cyclone/visualizer.hpp"

#include "engines/cyclone/background_renderer.hpp"
#include "graphics/software_bloom.hpp"
#include "graphics/view_transform.hpp"

#include <algorithm>
#include <glm/geometric.hpp>
#include <numbers>
#include <numeric>
#include <ranges>

namespace motes::cyclone {
namespace {

// Particles are statistically identical, so the first ids are a representative sample.
constexpr int max_splat_count = 1 << 22;
constexpr int max_sprite_count = 1 << 20;
constexpr int max_shadow_particle_count = 1 << 16;

/// The cross section of all particles at opacity 1, in square world units.
constexpr float total_dust_area = 1700;

constexpr double cloud_radians_per_tick = 0.0022;

/// The cloud is a spiral that is darkest above the funnel and clears toward the horizon.
float compute_cloud_transmittance(int column, int row) {
    const glm::vec2 position = glm::vec2(column, row) / map_center - 1.0F;
    const float radius = std::min(glm::length(position), 1.0F);
    const float twist = 4.2F * (1 - radius) * (1 - radius);
    const glm::vec2 rotated(position.x * std::cos(twist) - position.y * std::sin(twist),
                            position.x * std::sin(twist) + position.y * std::cos(twist));
    float noise = 0;
    for (unsigned octave = 0; octave < 4; ++octave) {
        const auto frequency = static_cast<float>(5U << octave);
        noise += (value_noise(rotated.x * frequency, rotated.y * frequency, octave) - 0.5F) * 2.2F /
                 std::sqrt(frequency * static_cast<float>(1U << octave));
    }
    const float transmittance = 0.2F + 0.42F * radius + (0.1F + 0.32F * radius) * noise;
    return lerp(transmittance, 1.0F, smoothstep(0.66F, 0.93F, radius + 0.1F * noise));
}

void add_overlays(const Helix& helix, const PerspectiveCamera& camera, PrimitiveList& primitives) {
    const Parameters& parameters = helix.parameters;
    const double width = std::max(1.0, camera.height / 480.0);
    const auto add_projected = [&](const Vec3& from, const Vec3& to, auto add_primitive) {
        const Vec3 start = camera.project_point(from);
        if (const Vec3 end = camera.project_point(to); std::min(start.z, end.z) > PerspectiveCamera::near_depth) {
            add_primitive(Vec2(start), Vec2(end));
        }
    };
    for (int index = 0; index < parameters.segments && parameters.show_helix; ++index) {
        add_projected(helix.points[index], helix.points[index + 1], [&](Vec2 from, Vec2 to) {
            primitives.push_back(Primitive::make_line(from, to, width, {0.35F, 0.9F, 1, 1}));
        });
    }
    if (parameters.show_vectors) {
        // The scale makes each arrow as long as its segment, at any strength.
        const auto arrow_scale =
            static_cast<float>(std::pow(helix.get_wind_field().range, 4) / std::max(parameters.strength, 1e-3));
        for (const Segment& segment : helix.segments) {
            add_projected(segment.front, segment.front + segment.force * arrow_scale, [&](Vec2 from, Vec2 to) {
                add_arrow(primitives, from, to, width, 3.5 * width, {1, 0.8F, 0.25F, 1});
            });
        }
    }
}

/// Builds the frames of both views, and caches the background and the scratch buffers between frames.
class CycloneVisualizer final : public Visualizer {
public:
    explicit CycloneVisualizer(const State& state) : state_(state) {}

    Frame build_frame(const ViewRequest& request) override;

private:
    /// Returns the first positions and ids in host memory. `max_count` is a multiple of the chunk size.
    ParticleView get_host_particles(int max_count) {
        ParticleView view = state_.particles.view;
        view.count = min(view.count, max_count);
        Stream& stream = state_.stream;
        if (stream.get_device().is_cpu()) {
            return view;
        }
        const auto size = static_cast<std::size_t>(view.count);
        // The GPU stores its particles in id order.
        host_ids_.append_range(std::views::iota(min(static_cast<int>(host_ids_.size()), view.count), view.count));
        float* positions = host_positions_.resize_uninitialized(stream.get_device(), 3 * size).data();
        for (const auto [axis, source] :
             std::views::enumerate(std::array{view.position.x, view.position.y, view.position.z})) {
            stream.enqueue_download({positions + axis * size, source, size * sizeof(float)});
        }
        stream.synchronize();
        return {Vec3Arrays::make_view(positions, size), {}, host_ids_.data(), view.count};
    }

    void update_attenuation_maps(const ParticleView& particles, Vec3 base, float area, float storm);

    // Alpha blending requires back-to-front order.
    std::vector<Sprite> build_sorted_sprites(const ParticleView& particles, const ParticleShader& shader) {
        unsorted_sprites_.resize(particles.count);
        layers_.resize(particles.count);
        cpu_.parallel_for(particles.get_chunk_count(), [&](int chunk_index) {
            functions_.build_sprites(shader, particles, chunk_index, unsorted_sprites_.data(), layers_.data());
        });
        std::array<int, depth_layer_count + 1> layer_offsets{};
        for (const std::uint8_t layer : layers_) {
            ++layer_offsets[layer];
        }
        std::exclusive_scan(layer_offsets.begin(), layer_offsets.end(), layer_offsets.begin(), 0);
        std::vector<Sprite> sprites(layer_offsets.back());
        for (int id = 0; id < particles.count; ++id) {
            if (layers_[id] < depth_layer_count) {
                sprites[layer_offsets[layers_[id]]++] = unsorted_sprites_[id];
            }
        }
        return sprites;
    }

    const State& state_;
    CpuConfig cpu_ = state_.stream.get_cpu_config();
    ShadingFunctions functions_ = get_simd_functions<ShadingFunctions>(cpu_.isa);
    BackgroundRenderer background_{cpu_};
    PinnedBuffer<float> host_positions_;
    std::vector<std::int32_t> host_ids_;
    std::vector<float> attenuation_maps_;
    SplatBuffer splat_buffer_;
    std::vector<SplatBuffer::Splat> splats_;
    std::vector<Sprite> unsorted_sprites_;
    std::vector<std::uint8_t> layers_;
};

Frame CycloneVisualizer::build_frame(const ViewRequest& request) {
    const Parameters& parameters = state_.parameters;
    const Helix helix = state_.make_helix();
    Frame frame{.request = request, .geometry = state_.terrain.get_geometry()};
    const bool is_density_view = request.view == "density";
    const Size size = is_density_view ? SplatBuffer::compute_size(request.size) : request.size;
    const PerspectiveCamera camera = make_orbit_camera(frame.geometry, request.camera, size);
    background_.update_image(state_.terrain, parameters.terrain, camera);

    const ParticleView particles = get_host_particles(is_density_view ? max_splat_count : max_sprite_count);
    const Integrator integrator = state_.make_integrator(helix, tick_stream);
    const WindField& wind = integrator.wind;
    const float distance = std::max(glm::distance(camera.eye, helix.get_center(0.4)), 10.0F);
    const float area = total_dust_area * static_cast<float>(parameters.opacity * parameters.scale * parameters.scale);
    const auto storm = static_cast<float>(parameters.storm);
    const Rgb sunlit = get_palette(parameters.terrain).dust;
    const ParticleShader shader{.camera = camera,
                                .depths = background_.depths.data(),
                                .wind = wind,
                                .lean = helix.get_center(1) - wind.base_position - wind.axis * wind.height,
                                .ceiling_height = integrator.should_respawn ? integrator.ceiling_height : 1e6F,
                                .cyclone_distance = distance,
                                .pixel_area = area / static_cast<float>(particles.count) * camera.focal_length *
                                              camera.focal_length / (distance * distance),
                                .shadow_color = lerp(sunlit * Rgb(0.6F, 0.54F, 0.5F), Rgb(0.075F, 0.08F, 0.1F), storm),
                                .sunlit_color = sunlit};
    update_attenuation_maps(particles, wind.base_position, area, storm);
    if (is_density_view) {
        splats_.resize(particles.count);
        cpu_.parallel_for(particles.get_chunk_count(),
                          [&](int index) { functions_.build_splats(shader, particles, index, splats_.data()); });
        splat_buffer_.clear(size);
        splat_buffer_.add_splats(splats_);
    } else {
        frame.sprites = build_sorted_sprites(particles, shader);
    }

    const Vec3 top = helix.get_center(0.8);
    const double angle = std::fmod(static_cast<double>(state_.tick) * cloud_radians_per_tick, 2 * std::numbers::pi);
    const float strength = storm * smoothstep(0, 8, top.y - camera.eye.y);
    const WeatherShader weather{camera, attenuation_maps_.data(), top, {std::cos(angle), std::sin(angle)}, strength};
    Image image(size);
    cpu_.parallel_for(size.height, [&](int y) {
        const std::size_t start = static_cast<std::size_t>(y) * size.width;
        functions_.shade_weather_row(weather, shader, is_density_view ? &splat_buffer_ : nullptr, y,
                                     &background_.image.pixels[start], &image.pixels[start]);
    });
    const Rect viewport{Vec2(0.0), request.size.to_vec2()};
    frame.layers.push_back({std::move(image), viewport, viewport, true});
    add_overlays(helix, make_orbit_camera(frame.geometry, request.camera, request.size), frame.primitives);
    return frame;
}

void CycloneVisualizer::update_attenuation_maps(const ParticleView& particles, Vec3 base, float area, float storm) {
    if (attenuation_maps_.empty()) {
        attenuation_maps_.resize(2 * map_size * map_size);
        cpu_.parallel_for(map_size, [&](int row) {
            for (int column = 0; column < map_size; ++column) {
                attenuation_maps_[cloud_offset + row * map_size + column] = compute_cloud_transmittance(column, row);
            }
        });
    }
    float* shadow = attenuation_maps_.data();
    std::fill_n(shadow, map_size * map_size, 0.0F);
    const int count = std::min(particles.count, max_shadow_particle_count);
    for (int index = 0; index < count; ++index) {
        const Vec3 position = particles.position.get(index);
        const Vec3 shadow_point = position - sun_direction * (std::max(position.y - base.y, 0.0F) / sun_direction.y);
        const glm::vec2 coordinates(get_shadow_texel(shadow_point.x), get_shadow_texel(shadow_point.z));
        const glm::ivec2 texel(glm::clamp(coordinates + 0.5F, 0.0F, map_size - 1.0F));
        shadow[texel.y * map_size + texel.x] += 1;
    }
    blur_image({shadow, map_size, map_size, 1}, 3);
    const float texel_size = 2 * shadow_half_extent / map_size;
    const float particle_optical_depth = 1.2F * area / (static_cast<float>(count) * texel_size * texel_size);
    const glm::vec2 base_texel(get_shadow_texel(base.x), get_shadow_texel(base.z));
    for (int row = 0; row < map_size; ++row) {
        for (int column = 0; column < map_size; ++column) {
            const glm::vec2 offset = (glm::vec2(column, row) - base_texel) * texel_size;
            const float storm_attenuation = 0.42F * storm / (1 + (offset.x * offset.x + offset.y * offset.y) / 1400);
            // Samples beyond the map clamp to the border.
            const bool is_border = row % (map_size - 1) == 0 || column % (map_size - 1) == 0;
            float& texel = shadow[row * map_size + column];
            texel = is_border ? 1 : (1 - storm_attenuation) * (0.42F + 0.58F / (1 + texel * particle_optical_depth));
        }
    }
}

} // namespace

std::unique_ptr<Visualizer> create_visualizer(const State& state) {
    return std::make_unique<CycloneVisualizer>(state);
}

} // namespace motes::cyclone
