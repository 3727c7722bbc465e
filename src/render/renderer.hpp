#pragma once

#include "graphics/frame.hpp"
#include "render/pipeline.hpp"

namespace motes {

/// Returns the renderer type of the current OpenGL context.
RendererType get_renderer_type();

/// Draws frames into an offscreen target, which is blitted to the window or read back for videos and images. Every
/// call, including the destructor, requires the OpenGL 3.3 context of the constructor to be current.
class Renderer {
public:
    Renderer();
    Renderer(const Renderer&) = delete;
    Renderer& operator=(const Renderer&) = delete;
    ~Renderer();

    /// `camera` and `size` may be newer than `frame.request`.
    void draw_frame(const Frame& frame, const Camera& camera, Size size);

    /// Copies the target to the window, with its bottom left corner at pixel (`left`, `bottom`).
    void blit_to_window(int left, int bottom) const;
    Image read_pixels() const;

private:
    void resize_target(Size size);
    void draw_layer(const Frame::Layer& layer, const Projection& projection);
    void draw_sprites(const std::vector<Sprite>& sprites, const Projection& projection) const;
    void draw_primitives(const PrimitiveList& primitives, const Projection& projection) const;

    Pipeline layer_pipeline_{"layer"};
    Pipeline sprite_pipeline_{"sprite", {3}};
    Pipeline primitive_pipeline_{"primitive", {4, 4, 1}};
    unsigned texture_ = 0;
    unsigned renderbuffer_ = 0;
    unsigned framebuffer_ = 0;
    Size size_;
    Size texture_size_;
};

} // namespace motes
