#include "engines/cyclone/terrain.hpp"

#include "kernels/math/noise.hpp"
#include "kernels/math/shape_sampling.hpp"

#include <algorithm>

namespace motes::cyclone {
namespace {

// The range to which a brush limits `sculpted_offsets`.
constexpr float min_offset = -40;
constexpr float max_offset = 60;

constexpr float ramp_slope = 0.25F;

/// Returns 0 on the border, rising to 1 at the distance `width` from the border.
float compute_border_fade(float x, float z, float width) {
    return smoothstep(0, width, half_extent - std::max(std::abs(x), std::abs(z)));
}

float compute_base_height(TerrainType type, float x, float z, unsigned seed) {
    const auto get_noise = [&](float scale, unsigned layer) { return value_noise(x / scale, z / scale, seed + layer); };
    const float center_fade = smoothstep(3, 36, std::sqrt(x * x + z * z));
    switch (type) {
    case TerrainType::hills:
        return center_fade * (7 * get_noise(24, 0) + 2.2F * get_noise(9, 1) + 0.4F * get_noise(3, 2) - 3);
    case TerrainType::dunes: {
        const float wave = (x + 0.5F * z + 16 * get_noise(19, 0)) / 17;
        const float phase = wave - std::floor(wave);
        const float crest = std::min(phase / 0.7F, (1 - phase) / 0.3F);
        return center_fade * crest * crest * (1 + 4 * get_noise(22, 1));
    }
    case TerrainType::canyon: {
        const float bend = 22 * (value_noise(0, z / 30, seed) - value_noise(0, 0, seed));
        const float center_distance = std::abs(x - bend) + 7 * get_noise(8, 1) + 1.6F * get_noise(2.2F, 2);
        return 6 * smoothstep(21, 25, center_distance) + 9 * smoothstep(28, 32, center_distance) +
               center_fade * get_noise(6, 3);
    }
    case TerrainType::ramp: return -ramp_slope * x;
    case TerrainType::flat: break;
    }
    return 0;
}

} // namespace

Terrain::Terrain(Stream& stream, const Parameters& parameters, Random random)
    : noise_seed(static_cast<unsigned>(random.get_bits(0))), device_heights(stream, vertex_count),
      device_maxima(stream, block_maxima.size()) {
    set_parameters(parameters);
}

void Terrain::set_parameters(const Parameters& parameters) {
    for (int index = 0; index < vertex_count; ++index) {
        const float x = Heightfield::get_vertex_coordinate(index % vertices_per_side);
        const float z = Heightfield::get_vertex_coordinate(index / vertices_per_side);
        base_heights[index] = compute_base_height(parameters.terrain, x, z, noise_seed) *
                              static_cast<float>(parameters.relief) * compute_border_fade(x, z, 14);
    }
    rebuild_heightfield();
}

void Terrain::raise_shapes(const std::vector<Shape>& shapes, double amount) {
    const auto to_cell = [](double coordinate) { return Heightfield::get_cell_index(static_cast<float>(coordinate)); };
    for (const Shape& shape : shapes) {
        const Vec2 box_min = glm::min(shape.from, shape.to) - shape.radius;
        const Vec2 box_max = glm::max(shape.from, shape.to) + shape.radius;
        for (int row = to_cell(box_min.y); row <= to_cell(box_max.y) + 1; ++row) {
            for (int column = to_cell(box_min.x); column <= to_cell(box_max.x) + 1; ++column) {
                const int index = row * vertices_per_side + column;
                const Vec3 vertex = get_vertex(index);
                const double distance = std::min(get_normalized_distance(shape, {vertex.x, vertex.z}, cell_size), 1.0);
                const double falloff = 1 - distance * distance;
                const double rise = amount * falloff * falloff * compute_border_fade(vertex.x, vertex.z, 2);
                const bool is_selected = shape.random.get_uniform(static_cast<std::uint64_t>(index)) < shape.density;
                float& offset = sculpted_offsets[index];
                offset = std::clamp(offset + static_cast<float>(is_selected ? rise : 0), min_offset, max_offset);
            }
        }
    }
    rebuild_heightfield();
}

void Terrain::apply_height_image(const ImagePlacement& image, double height) {
    for (int index = 0; index < std::ssize(sculpted_offsets); ++index) {
        const Vec3 position = get_vertex(index);
        const Rgba color = image.sample_color({position.x, position.z});
        const float target_height = dot(Rgb(color), {0.2126F, 0.7152F, 0.0722F}) * static_cast<float>(height) *
                                    compute_border_fade(position.x, position.z, 2);
        sculpted_offsets[index] = lerp(sculpted_offsets[index], target_height - base_heights[index], color.w);
    }
    rebuild_heightfield();
}

WorldGeometry Terrain::get_geometry() const {
    const auto get_surface_height = [retained_heights = heights](Vec2 position) {
        const glm::vec2 point = glm::clamp(glm::vec2(position), -half_extent, half_extent);
        return Heightfield{retained_heights->data()}.get_height(point.x, point.y);
    };
    return {{Vec2(-half_extent), Vec2(half_extent)}, true, get_surface_height};
}

std::array<std::array<int, 3>, 2> Terrain::get_cell_triangles(int cell_index) {
    const int first = cell_index + cell_index / cells_per_side;
    const int next_row = first + vertices_per_side;
    return {{{first, next_row, first + 1}, {next_row + 1, first + 1, next_row}}};
}

void Terrain::rebuild_heightfield() {
    std::vector<float> sums(vertex_count);
    std::ranges::transform(base_heights, sculpted_offsets, sums.begin(), std::plus());
    const auto get_block_start = [](int block) { return std::clamp(block * cells_per_block, 0, cells_per_side); };
    for (int row = 0; row < blocks_per_side; ++row) {
        std::array<float, vertices_per_side> column_maxima;
        column_maxima.fill(-1e6F);
        for (int z = get_block_start(row - 1); z <= get_block_start(row + 2); ++z) {
            std::ranges::transform(column_maxima, std::span(sums).subspan(z * vertices_per_side), column_maxima.begin(),
                                   std::ranges::max);
        }
        for (int column = 0; column < blocks_per_side; ++column) {
            block_maxima[row * blocks_per_side + column] =
                *std::max_element(column_maxima.begin() + get_block_start(column - 1),
                                  column_maxima.begin() + get_block_start(column + 2) + 1);
        }
    }
    max_height = std::ranges::max(block_maxima);
    heights = std::make_shared<const std::vector<float>>(std::move(sums));
    device_heights.upload(*heights);
    device_maxima.upload(block_maxima);
}

} // namespace motes::cyclone
