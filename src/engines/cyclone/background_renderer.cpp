#include "engines/cyclone/background_renderer.hpp"

#include <algorithm>
#include <glm/geometric.hpp>

namespace motes::cyclone {
namespace {

constexpr int rows_per_band = 16;

/// Returns the depth of the plane around the terrain, or `sky_depth` if the pixel does not show that plane.
float compute_backdrop_depth(const PerspectiveCamera& camera, int x, int y) {
    const Vec3 ray = camera.get_ray_direction(static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F);
    const float depth = -camera.eye.y / std::min(ray.y, -1e-6F);
    const Vec3 point = camera.eye + ray * depth;
    const bool is_outside = std::max(std::abs(point.x), std::abs(point.z)) > half_extent - cell_size;
    return ray.y < 0 && depth > 0 && is_outside ? depth : sky_depth;
}

/// Stores the minimum depth in each pixel of `band` whose center the triangle covers.
void rasterize_triangle(Vec3 a, Vec3 b, Vec3 c, CellRect band, float* depths) {
    // The end points are ordered by x, so that adjacent triangles round their shared edge identically and leave no gap.
    const auto evaluate_edge = [](const Vec3& from, const Vec3& to, float x, float y) {
        const auto cross = [&](Vec3 p, Vec3 q) { return (q.y - p.y) * (x - p.x) - (q.x - p.x) * (y - p.y); };
        return from.x < to.x ? cross(from, to) : -cross(to, from);
    };
    const float area = evaluate_edge(a, b, c.x, c.y);
    if (area <= 0 || std::min({a.z, b.z, c.z}) < PerspectiveCamera::near_depth) {
        return;
    }
    const auto round_to_pixel = [](float value) { return static_cast<int>(std::clamp(value + 0.5F, 0.0F, 1e5F)); };
    const CellRect box =
        band.intersect({round_to_pixel(std::min({a.x, b.x, c.x})), round_to_pixel(std::min({a.y, b.y, c.y})),
                        round_to_pixel(std::max({a.x, b.x, c.x})), round_to_pixel(std::max({a.y, b.y, c.y}))});
    const Vec3 inverse_depths = 1.0F / Vec3(a.z, b.z, c.z);
    for (int row = box.top; row < box.bottom; ++row) {
        float* depth_row = depths + static_cast<std::ptrdiff_t>(row) * band.right;
        for (int column = box.left; column < box.right; ++column) {
            const float x = static_cast<float>(column) + 0.5F;
            const float y = static_cast<float>(row) + 0.5F;
            const Vec3 weights(evaluate_edge(b, c, x, y), evaluate_edge(c, a, x, y), evaluate_edge(a, b, x, y));
            const float depth = (weights.x + weights.y + weights.z) / dot(weights, inverse_depths);
            depth_row[column] =
                min(min(weights.x, weights.y), weights.z) >= 0 ? min(depth_row[column], depth) : depth_row[column];
        }
    }
}

} // namespace

const Palette& get_palette(TerrainType terrain_type) {
    static constexpr Palette farmland{.soil = {0.2F, 0.33F, 0.11F},
                                      .crop = {0.66F, 0.56F, 0.2F},
                                      .rock = {0.42F, 0.33F, 0.24F},
                                      .horizon = {0.98F, 0.87F, 0.64F},
                                      .zenith = {0.55F, 0.63F, 0.72F},
                                      .dust = {0.78F, 0.69F, 0.58F},
                                      .field_pattern_strength = 0.85F};
    static constexpr Palette desert{.soil = {0.76F, 0.52F, 0.29F},
                                    .crop = {0.88F, 0.68F, 0.42F},
                                    .rock = {0.72F, 0.38F, 0.22F},
                                    .horizon = {0.95F, 0.87F, 0.75F},
                                    .zenith = {0.3F, 0.52F, 0.82F},
                                    .dust = {0.98F, 0.76F, 0.52F},
                                    .field_pattern_strength = 0};
    return terrain_type == TerrainType::dunes || terrain_type == TerrainType::canyon ? desert : farmland;
}

void BackgroundRenderer::update_image(const Terrain& terrain, TerrainType type, const PerspectiveCamera& new_camera) {
    if (heights != terrain.heights) {
        compute_lighting(*terrain.heights);
    } else if (camera == new_camera) {
        return;
    }
    heights = nullptr; // The cache stays invalid if an allocation below throws.
    camera = new_camera;
    image = Image({camera.width, camera.height});
    rasterize_depths(terrain);
    const BackgroundShader shader{camera, get_palette(type), vertex_lighting.data()};
    const auto shade_row = get_simd_functions<ShadingFunctions>(cpu.isa).shade_background_row;
    cpu.parallel_for(camera.height, [&](int y) {
        const std::size_t start = static_cast<std::size_t>(y) * camera.width;
        shade_row(shader, y, &depths[start], &image.pixels[start]);
    });
    heights = terrain.heights;
}

void BackgroundRenderer::compute_lighting(const std::vector<float>& new_heights) {
    vertex_lighting.resize(2 * vertex_count);
    cpu.parallel_for(vertices_per_side, [&](int row) {
        for (int column = 0; column < vertices_per_side; ++column) {
            const int index = row * vertices_per_side + column;
            const bool is_border = row % cells_per_side == 0 || column % cells_per_side == 0;
            const auto get_drop = [&](int stride) { return new_heights[index - stride] - new_heights[index + stride]; };
            const Vec3 normal = is_border
                                    ? Vec3(0, 1, 0)
                                    : glm::normalize(Vec3(get_drop(1), 2 * cell_size, get_drop(vertices_per_side)));
            vertex_lighting[index] = 0.45F - 0.1F * normal.y + 0.72F * std::max(dot(normal, sun_direction), 0.0F);
            vertex_lighting[vertex_count + index] = 1 - normal.y;
        }
    });
}

void BackgroundRenderer::rasterize_depths(const Terrain& terrain) {
    std::vector<Vec3> projected(vertex_count);
    for (int index = 0; index < std::ssize(projected); ++index) {
        projected[index] = camera.project_point(terrain.get_vertex(index));
    }
    std::vector<std::vector<int>> cells_by_band(divide_up(camera.height, rows_per_band));
    for (int cell = 0; cell < cell_count; ++cell) {
        const Vec3* first = &projected[cell + cell / cells_per_side];
        const Vec3* next_row = first + vertices_per_side;
        const Vec3 box_min = glm::min(glm::min(first[0], first[1]), glm::min(next_row[0], next_row[1]));
        const Vec3 box_max = glm::max(glm::max(first[0], first[1]), glm::max(next_row[0], next_row[1]));
        if (box_max.z > PerspectiveCamera::near_depth && box_max.x > 0 && box_max.y > 0 &&
            box_min.x < static_cast<float>(camera.width)) {
            const int last_band = std::min(static_cast<int>(box_max.y), camera.height - 1) / rows_per_band;
            for (int band = static_cast<int>(std::max(box_min.y, 0.0F)) / rows_per_band; band <= last_band; ++band) {
                cells_by_band[band].push_back(cell);
            }
        }
    }
    depths.resize(image.pixels.size());
    cpu.parallel_for(static_cast<int>(cells_by_band.size()), [&, local_camera = camera](int index) {
        const CellRect band{0, index * rows_per_band, camera.width, min((index + 1) * rows_per_band, camera.height)};
        for (int y = band.top; y < band.bottom; ++y) {
            float* depth_row = &depths[static_cast<std::size_t>(y) * camera.width];
            MOTES_IVDEP
            for (int x = 0; x < band.right; ++x) {
                depth_row[x] = compute_backdrop_depth(local_camera, x, y);
            }
        }
        for (const int cell : cells_by_band[index]) {
            for (const auto& [a, b, c] : Terrain::get_cell_triangles(cell)) {
                rasterize_triangle(projected[a], projected[b], projected[c], band, depths.data());
            }
        }
    });
}

} // namespace motes::cyclone
