#pragma once

// These functions shade the terrain and the sky per pixel, and the dust per particle.

#include "graphics/splat_buffer.hpp"
#include "kernels/cyclone/integrator.hpp"
#include "kernels/math/pixel.hpp"
#include "kernels/simd/dispatch.hpp"

namespace motes::cyclone {

/// The vector points toward the sun.
inline constexpr Vec3 sun_direction{-0.5F, 0.84F, 0.21F};

inline constexpr float sky_depth = 1e9F;

/// Interpolates the square table that begins at `table[start]`. `x` and `y` are clamped to [0, `side` - 1].
MOTES_HOST_DEVICE float sample_bilinear(const float* table, int start, int side, float x, float y) {
    const auto clamp_index = [&](float value) { return min(max(value, 0.0F), static_cast<float>(side) - 1.001F); };
    const auto column = static_cast<int>(clamp_index(x));
    const auto row = static_cast<int>(clamp_index(y));
    const int index = start + row * side + column;
    const float column_fraction = clamp_index(x) - static_cast<float>(column);
    return lerp(lerp(table[index], table[index + 1], column_fraction),
                lerp(table[index + side], table[index + side + 1], column_fraction),
                clamp_index(y) - static_cast<float>(row));
}

struct Palette {
    Rgb soil;
    Rgb crop;
    Rgb rock;
    Rgb horizon;
    Rgb zenith;
    Rgb dust;
    float field_pattern_strength; ///< The blend weight of the farm field pattern, from 0 to 1.
};

/// Shades the terrain and the sky without cloud, shadow or dust. The result depends only on the camera and the terrain.
struct BackgroundShader {
    PerspectiveCamera camera;
    Palette palette;
    const float* vertex_lighting; ///< Holds the lighting of all vertices, followed by their steepness.

    MOTES_HOST_DEVICE std::uint32_t operator()(int x, int y, float depth) const {
        const Vec3 ray = camera.get_ray_direction(static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F);
        const float length = std::sqrt(dot(ray, ray));
        const float distance = min(depth * length, 3000.0F);
        const float haze = distance * distance / (distance * distance + 90'000);
        const Rgb terrain_color =
            lerp(shade_terrain(camera.eye + ray * (distance / length), distance), palette.horizon * 0.9F, haze);
        const float elevation = saturate(ray.y / length * 2.6F);
        const Rgb sky_color = lerp(palette.horizon, palette.zenith, elevation * (2 - elevation));
        return pack_pixel(lerp(terrain_color, sky_color, saturate(depth - sky_depth / 2)), 1);
    }

private:
    MOTES_HOST_DEVICE Rgb shade_terrain(const Vec3& point, float distance) const {
        const float column = (point.x + half_extent) / cell_size;
        const float row = (point.z + half_extent) / cell_size;
        const float lighting = sample_bilinear(vertex_lighting, 0, vertices_per_side, column, row);
        const float steepness = sample_bilinear(vertex_lighting, vertex_count, vertices_per_side, column, row);
        const float patches = value_noise(point.x / 11, point.z / 11);
        const float detail_strength = 40 / (40 + distance); // Fine detail would alias at a distance.

        // u and v are coordinates in the grid of farm fields.
        const float u = (0.92F * point.x + 0.39F * point.z) / 19 + 1000;
        const float v = (0.92F * point.z - 0.39F * point.x) / 27 + 1000 + hash_noise(static_cast<int>(u), 0);
        const auto get_border_distance = [](float value) {
            return 0.5F - std::abs(value - static_cast<float>(static_cast<int>(value)) - 0.5F);
        };
        const float border = 1 - smoothstep(0.004F, 0.03F, min(get_border_distance(u), get_border_distance(v)));
        const float crop_fraction =
            lerp(patches, hash_noise(static_cast<int>(u), static_cast<int>(v), 1), palette.field_pattern_strength);
        const float furrows = (get_border_distance(u * 16) - 0.25F) * crop_fraction * detail_strength;
        const Rgb field_color = lerp(palette.soil, palette.crop, crop_fraction) *
                                (1 + palette.field_pattern_strength * (0.5F * furrows - 0.4F * border));
        const Rgb cliff_color = palette.rock * (0.72F + 0.5F * value_noise(point.y * 1.3F + patches, 0, 2));
        const float detail = 1 + (value_noise(point.x * 1.3F, point.z * 1.3F, 3) - 0.5F) * 0.36F * detail_strength;
        return lerp(field_color, cliff_color, smoothstep(0.16F, 0.4F, steepness)) * (detail * lighting);
    }
};

// One array holds two square transmittance maps: the shadow on the ground, and the cloud in the sky.
inline constexpr int map_size = 256;
inline constexpr float map_center = map_size / 2.0F;
inline constexpr int cloud_offset = map_size * map_size;
inline constexpr float shadow_half_extent = 160;

/// The cloud map covers the whole sky. A point at this distance from its center maps halfway to its edge.
inline constexpr float cloud_scale = 60;

MOTES_HOST_DEVICE float get_shadow_texel(float coordinate) {
    return (coordinate / shadow_half_extent + 1) * map_center;
}

/// Composites the cloud and the shadow over the background.
struct WeatherShader {
    PerspectiveCamera camera;
    const float* attenuation_maps;
    Vec3 cloud_center;
    glm::vec2 cloud_rotation; ///< The cosine and the sine of the angle.
    float cloud_strength;

    MOTES_HOST_DEVICE Rgb operator()(int x, int y, float depth, std::uint32_t background) const {
        const Vec3 ray = camera.get_ray_direction(static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F);
        const Vec3 surface_point = camera.eye + ray * depth;
        const Vec3 offset = camera.eye - cloud_center + ray * ((cloud_center.y - camera.eye.y) / max(ray.y, 1e-4F));
        const float texel_scale = map_center / (cloud_scale + std::sqrt(offset.x * offset.x + offset.z * offset.z));
        const float column = (offset.x * cloud_rotation.x + offset.z * cloud_rotation.y) * texel_scale + map_center;
        const float row = (offset.z * cloud_rotation.x - offset.x * cloud_rotation.y) * texel_scale + map_center;
        const bool is_sky = depth >= sky_depth;
        const float transmittance = sample_bilinear(attenuation_maps, is_sky ? cloud_offset : 0, map_size,
                                                    is_sky ? column : get_shadow_texel(surface_point.x),
                                                    is_sky ? row : get_shadow_texel(surface_point.z));
        const float attenuation = (1 - transmittance) * (is_sky ? cloud_strength : 1);
        return unpack_pixel(background) * (1.0F - Rgb(1, 0.97F, 0.91F) * attenuation);
    }
};

/// A particle after projection and lighting.
struct ShadedParticle {
    Vec3 projected;     ///< Holds the pixel coordinates and the depth.
    float weight;       ///< 1 for a typical particle at `cyclone_distance`; 0 for an invisible one.
    float illumination; ///< Ranges from 0 (in shadow) to 1 (sunlit).
};

struct ParticleShader {
    PerspectiveCamera camera;
    const float* depths; ///< The depth buffer of the background.
    WindField wind;
    Vec3 lean;
    float ceiling_height;
    float cyclone_distance; ///< The distance from the camera to the cyclone.
    float pixel_area;       ///< The area of one particle at `cyclone_distance`, in pixels.
    Rgb shadow_color;
    Rgb sunlit_color;

    MOTES_HOST_DEVICE ShadedParticle operator()(const Vec3& position, std::int32_t id) const {
        // A particle on the ground can be slightly behind the depth that its pixel stores.
        constexpr float depth_bias_factor = 0.985F;
        const Vec3 projected = camera.project_point(position);
        const float x = min(max(projected.x, 0.0F), static_cast<float>(camera.width) - 0.5F);
        const float y = min(max(projected.y, 0.0F), static_cast<float>(camera.height) - 0.5F);
        const float depth_margin =
            depths[static_cast<int>(y) * camera.width + static_cast<int>(x)] - projected.z * depth_bias_factor;
        const float offscreen_distance = std::abs(x - projected.x) + std::abs(y - projected.y);
        const bool is_visible =
            min(min(depth_margin, projected.z - PerspectiveCamera::near_depth), 0.5F - offscreen_distance) > 0;

        const float axial_height = wind.get_axial_height(position);
        const float t = saturate(axial_height / wind.height);
        const Vec3 radial = position - wind.base_position - wind.axis * axial_height - lean * (t * (2 - t));
        const float inverse_radius = 1 / std::sqrt(dot(radial, radial) + 1);
        // The near side of the funnel occludes the far side, and the top fades into the cloud.
        const float facing = 1 - 0.8F * dot(radial, camera.forward) * inverse_radius;
        const float perspective_scale = min(cyclone_distance / max(projected.z, PerspectiveCamera::near_depth), 4.0F);
        const float height_fraction = saturate(axial_height / ceiling_height);
        const float weight = facing * perspective_scale * perspective_scale *
                             (0.4F + 2.6F * smoothstep(0, 0.12F, height_fraction) * (1 - height_fraction)) *
                             (1 - 0.9F * smoothstep(0.8F, 1.08F, axial_height / ceiling_height));
        const float group_fraction = static_cast<float>(id & (spawn_group_count - 1)) / (spawn_group_count - 1);
        const float brightness =
            0.42F + 0.75F * dot(radial, sun_direction) * inverse_radius + 0.9F * (group_fraction - 0.5F);
        return {{x, y, projected.z},
                is_visible ? weight : 0,
                saturate(brightness * (1 - 0.75F * height_fraction * height_fraction) +
                         0.25F * (1 - height_fraction) * (1 - height_fraction))};
    }

    MOTES_HOST_DEVICE Rgb get_color(float illumination) const { return lerp(shadow_color, sunlit_color, illumination); }
};

/// Layer 0 is the farthest from the camera.
inline constexpr int depth_layer_count = 255;

/// The SIMD functions that shade one row of pixels or one chunk of particles.
/// They take their shaders and views by value, so that the compiler can prove that no store aliases them.
struct ShadingFunctions {
    void (*shade_background_row)(BackgroundShader shader, int y, const float* depths, std::uint32_t* pixels);

    /// Also composites the dust of `splat_buffer`, unless it is null.
    void (*shade_weather_row)(WeatherShader weather, ParticleShader shader, const SplatBuffer* splat_buffer, int y,
                              const std::uint32_t* background, std::uint32_t* pixels);
    void (*build_splats)(ParticleShader shader, ParticleView particles, int chunk_index, SplatBuffer::Splat* splats);

    /// The outputs are indexed by particle id. An invisible particle gets the layer `depth_layer_count`.
    void (*build_sprites)(ParticleShader shader, ParticleView particles, int chunk_index, Sprite* sprites,
                          std::uint8_t* layers);

    template <Isa> static ShadingFunctions create();
};

} // namespace motes::cyclone
