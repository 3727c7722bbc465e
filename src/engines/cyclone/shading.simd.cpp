#include "engines/cyclone/shading.hpp"

#include "kernels/simd/vector.hpp"

namespace motes::cyclone {
namespace {

/// Approximates 1 - exp(-optical_depth).
MOTES_HOST_DEVICE float compute_opacity(float optical_depth) {
    return 1 - 1 / (1 + optical_depth * (1 + 0.6F * optical_depth));
}

[[gnu::flatten]] void shade_background_row(BackgroundShader shader, int y, const float* depths, std::uint32_t* pixels) {
    MOTES_IVDEP
    for (int x = 0; x < shader.camera.width; ++x) {
        pixels[x] = shader(x, y, depths[x]);
    }
}

[[gnu::flatten]] void shade_weather_row(WeatherShader weather, ParticleShader shader, const SplatBuffer* splat_buffer,
                                        int y, const std::uint32_t* background, std::uint32_t* pixels) {
    const float* depths = shader.depths + static_cast<std::ptrdiff_t>(y) * weather.camera.width;
    MOTES_IVDEP
    for (int x = 0; x < weather.camera.width; ++x) {
        pixels[x] = pack_pixel(weather(x, y, depths[x], background[x]), 1);
    }
    if (splat_buffer != nullptr) {
        const SplatBuffer::Row row = splat_buffer->get_row(y);
        MOTES_IVDEP
        for (int x = 0; x < weather.camera.width; ++x) {
            const SplatBuffer::Sample dust = row.sample_filtered(x);
            const float opacity = compute_opacity(dust.weight * shader.pixel_area);
            pixels[x] = pack_pixel(lerp(unpack_pixel(pixels[x]), shader.get_color(dust.color_value), opacity), 1);
        }
    }
}

[[gnu::flatten]] void build_splats(ParticleShader shader, ParticleView particles, int chunk_index,
                                   SplatBuffer::Splat* splats) {
    const std::ptrdiff_t start = chunk_index * ParticleView::chunk_size;
    MOTES_IVDEP
    for (std::ptrdiff_t index = start, end = start + particles.get_chunk_size(chunk_index); index < end; ++index) {
        const auto [projected, weight, illumination] = shader(particles.position.get(index), particles.id[index]);
        splats[index] = SplatBuffer::make_splat(shader.camera.width, static_cast<int>(projected.x),
                                                static_cast<int>(projected.y), weight, illumination);
    }
}

[[gnu::flatten]] void build_sprites(ParticleShader shader, ParticleView particles, int chunk_index, Sprite* sprites,
                                    std::uint8_t* layers) {
    // The sprite diameter is selected to give approximately this opacity.
    constexpr float target_opacity = 0.12F;
    constexpr float coverage_fraction = 0.39F;
    const float diameter = min(max(std::sqrt(shader.pixel_area / (target_opacity * coverage_fraction)), 2.0F), 12.0F);
    const std::ptrdiff_t start = chunk_index * ParticleView::chunk_size;
    MOTES_IVDEP
    for (std::ptrdiff_t index = start, end = start + particles.get_chunk_size(chunk_index); index < end; ++index) {
        const std::int32_t id = particles.id[index];
        const auto [projected, weight, illumination] = shader(particles.position.get(index), id);
        const float size =
            diameter * min(max(shader.cyclone_distance / max(projected.z, PerspectiveCamera::near_depth), 0.75F), 4.0F);
        const float opacity = compute_opacity(weight * shader.pixel_area / (coverage_fraction * size * size));
        const float proximity = saturate(0.5F + (shader.cyclone_distance - projected.z) / (2 * half_extent));
        sprites[id] = {projected.x, projected.y, size, pack_pixel(shader.get_color(illumination), opacity)};
        layers[id] = static_cast<std::uint8_t>(weight > 0 ? static_cast<int>(proximity * (depth_layer_count - 1))
                                                          : depth_layer_count);
    }
}

} // namespace

template <Isa> ShadingFunctions ShadingFunctions::create() {
    return {cyclone::shade_background_row, cyclone::shade_weather_row, cyclone::build_splats, cyclone::build_sprites};
}

template ShadingFunctions ShadingFunctions::create<simd::compiled_isa>();

} // namespace motes::cyclone
