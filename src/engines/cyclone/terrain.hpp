#pragma once

#include "device/buffer.hpp"
#include "engines/cyclone/parameters.hpp"
#include "graphics/decoded_image.hpp"
#include "kernels/cyclone/heightfield.hpp"

#include <array>
#include <memory>
#include <vector>

namespace motes::cyclone {

/// Owns the procedural terrain and the user's edits. The border stays at height 0, where it joins an infinite plane.
struct Terrain {

    // The heights are the sum of these arrays. Call `rebuild_heightfield` after changing them.
    std::array<float, vertex_count> base_heights{};
    std::array<float, vertex_count> sculpted_offsets{};

    /// Every change allocates a new vector, so that a frame can retain the old one.
    std::shared_ptr<const std::vector<float>> heights;
    std::array<float, std::size_t{blocks_per_side} * blocks_per_side> block_maxima{};
    float max_height = 0;
    unsigned noise_seed;
    Buffer<float> device_heights;
    Buffer<float> device_maxima;

    Terrain(Stream& stream, const Parameters& parameters, Random random);

    void set_parameters(const Parameters& parameters);

    /// Raises the terrain by `amount` at the center of each shape, falling off toward its outline.
    void raise_shapes(const std::vector<Shape>& shapes, double amount);
    void apply_height_image(const ImagePlacement& image, double height);
    void rebuild_heightfield();

    Heightfield get_device_heightfield() const { return {device_heights.data(), device_maxima.data(), max_height}; }
    Heightfield get_host_heightfield() const { return {heights->data(), block_maxima.data(), max_height}; }

    WorldGeometry get_geometry() const;

    /// These functions define the rendered mesh, which is the surface that `Heightfield` describes.
    Vec3 get_vertex(int index) const {
        return {Heightfield::get_vertex_coordinate(index % vertices_per_side), (*heights)[index],
                Heightfield::get_vertex_coordinate(index / vertices_per_side)};
    }
    static std::array<std::array<int, 3>, 2> get_cell_triangles(int cell_index);
};

} // namespace motes::cyclone
