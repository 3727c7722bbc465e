#pragma once

#include "graphics/camera.hpp"
#include "graphics/primitive.hpp"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

namespace motes {

/// RGBA8 pixels with red in the lowest byte and alpha in the highest, top row first.
struct Image {
    Size size;
    std::vector<std::uint32_t> pixels;

    Image() = default;
    explicit Image(Size dimensions)
        : size(dimensions), pixels(static_cast<std::size_t>(dimensions.width) * dimensions.height) {}
};

/// An engine's draw list: layers, then sprites, then primitives. A 2D world uses world coordinates, so that the window
/// can pan and zoom while the next frame is built. A 3D world uses the pixels of `request`.
struct Frame {
    /// An opaque image, stretched over `area` and clipped to `clip_rect`.
    struct Layer {
        Image image;
        Rect area;
        Rect clip_rect;
        bool is_smooth = false; ///< The pixels are not cells, so magnification is always bilinear.
    };

    ViewRequest request;
    WorldGeometry geometry;
    Rgb background{0.0F};
    std::vector<Layer> layers;
    std::vector<Sprite> sprites;
    PrimitiveList primitives;

    /// Returns the projection from frame coordinates to an image. `camera` and `size` may be newer than `request`.
    Projection get_projection(const Camera& camera, Size size) const {
        return geometry.get_ground_height ? Projection({Vec2(0.0), request.size.to_vec2()}, {}, size)
                                          : Projection(geometry.bounds, camera, size);
    }
};

/// The type of the OpenGL implementation.
enum class RendererType : std::uint8_t { hardware, software };

/// Renders a frame with the camera and size of its `request`.
using RenderFunction = std::function<Image(const Frame&)>;

} // namespace motes
