#pragma once

#include "engines/cyclone/shading.hpp"
#include "engines/cyclone/terrain.hpp"
#include "graphics/frame.hpp"

namespace motes::cyclone {

const Palette& get_palette(TerrainType terrain_type);

/// Renders the lit terrain and the sky, with a depth buffer. The CPU does this instead of OpenGL because each particle
/// is tested against that depth, and because software OpenGL is slow at small triangles.
struct BackgroundRenderer {
    CpuConfig cpu;
    std::shared_ptr<const std::vector<float>> heights; ///< `heights` and `camera` are those that `image` shows.
    PerspectiveCamera camera{};
    std::vector<float> vertex_lighting;
    std::vector<float> depths;
    Image image;

    /// Returns immediately if the heights and the camera are unchanged.
    void update_image(const Terrain& terrain, TerrainType type, const PerspectiveCamera& new_camera);

private:
    void compute_lighting(const std::vector<float>& new_heights);
    void rasterize_depths(const Terrain& terrain);
};

} // namespace motes::cyclone
