#include "render/renderer.hpp"

#include "base/format.hpp"

#include <algorithm>
#include <epoxy/gl.h>
#include <glm/geometric.hpp>
#include <stdexcept>

namespace motes {
namespace {

/// Cells up to this width are filtered bilinearly; wider cells appear as sharp squares.
constexpr double max_blended_cell_pixels = 4;

constexpr double min_edge_pixels = 1.5;

/// The vertex layout of shaders/primitive.vert.
struct PrimitiveVertex {
    glm::vec4 position;
    glm::vec4 box_parameters;
    float edge_width;
    std::uint32_t color;
};

void add_triangles(std::vector<PrimitiveVertex>& vertices, const Primitive& primitive, const Projection& projection,
                   Size size) {
    const double scale = projection.get_scale();
    const Vec2 center = projection.to_pixels(primitive.center);
    const double edge_width = std::max(min_edge_pixels, primitive.feather_width * scale);
    // A primitive thinner than a pixel is widened to one pixel, with proportionally lower alpha.
    const Vec2 half_size = glm::max(primitive.half_size * scale, 0.5);
    const Vec2 coverage = primitive.half_size * scale / half_size;
    const Vec2 quad_half_size = half_size + edge_width / 2;
    if (glm::distance(center, Rect{Vec2(0.0), size.to_vec2()}.clamp_point(center)) > glm::length(quad_half_size)) {
        return;
    }
    const glm::vec4 box_parameters(half_size, primitive.corner_radius * scale,
                                   primitive.outline_width > 0 ? std::max(1.0, primitive.outline_width * scale) : 0);
    const std::uint32_t color =
        pack_pixel(primitive.color, primitive.color.w * static_cast<float>(std::min(coverage.x, coverage.y)));
    for (const Vec2 corner : {Vec2(-1, -1), Vec2(1, -1), Vec2(-1, 1), Vec2(-1, 1), Vec2(1, -1), Vec2(1, 1)}) {
        const Vec2 offset = corner * quad_half_size;
        const Vec2 pixel =
            center + primitive.x_axis * offset.x + Vec2(-primitive.x_axis.y, primitive.x_axis.x) * offset.y;
        vertices.push_back({glm::vec4(pixel, offset), box_parameters, static_cast<float>(edge_width), color});
    }
}

/// OpenGL keeps one flag per error type until it is queried. The loop is bounded because a lost context reports errors
/// indefinitely.
void clear_gl_errors() {
    for (int index = 0; index < 8 && glGetError() != GL_NO_ERROR; ++index) {
    }
}

void check_gl_allocation(bool is_allocated, Size size) {
    if (!is_allocated) {
        throw std::runtime_error(format_text("OpenGL cannot allocate an image of {}x{} pixels; choose a smaller size",
                                             size.width, size.height));
    }
}

} // namespace

RendererType get_renderer_type() {
    const std::string_view name = reinterpret_cast<const char*>(glGetString(GL_RENDERER));
    return name.starts_with("llvmpipe") || name.starts_with("softpipe") ? RendererType::software
                                                                        : RendererType::hardware;
}

Renderer::Renderer() {
    glGenFramebuffers(1, &framebuffer_);
    glGenRenderbuffers(1, &renderbuffer_);
    glGenTextures(1, &texture_);
    glBindTexture(GL_TEXTURE_2D, texture_);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

Renderer::~Renderer() {
    glDeleteTextures(1, &texture_);
    glDeleteRenderbuffers(1, &renderbuffer_);
    glDeleteFramebuffers(1, &framebuffer_);
}

void Renderer::draw_frame(const Frame& frame, const Camera& camera, Size size) {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
    resize_target(size);
    glViewport(0, 0, size.width, size.height);
    glClearColor(frame.background.x, frame.background.y, frame.background.z, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    const Projection projection = frame.get_projection(camera, size);
    for (const Frame::Layer& layer : frame.layers) {
        draw_layer(layer, projection);
    }
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    draw_sprites(frame.sprites, projection);
    draw_primitives(frame.primitives, projection);
    glDisable(GL_BLEND);
}

void Renderer::blit_to_window(int left, int bottom) const {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer_);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    glBlitFramebuffer(0, 0, size_.width, size_.height, left, bottom + size_.height, left + size_.width, bottom,
                      GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

Image Renderer::read_pixels() const {
    Image image(size_);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer_);
    glReadPixels(0, 0, size_.width, size_.height, GL_RGBA, GL_UNSIGNED_BYTE, image.pixels.data());
    return image;
}

void Renderer::resize_target(Size size) {
    if (size == size_) {
        return;
    }
    size_ = {};
    clear_gl_errors();
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer_);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, size.width, size.height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, renderbuffer_);
    check_gl_allocation(
        glGetError() == GL_NO_ERROR && glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE, size);
    size_ = size;
}

// The target stores its top row first, like an Image, so only `blit_to_window` flips it.
void Renderer::draw_layer(const Frame::Layer& layer, const Projection& projection) {
    const Image& image = layer.image;
    glBindTexture(GL_TEXTURE_2D, texture_);
    if (image.size != texture_size_) {
        texture_size_ = {};
        clear_gl_errors();
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, image.size.width, image.size.height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                     nullptr);
        check_gl_allocation(glGetError() == GL_NO_ERROR, image.size);
        texture_size_ = image.size;
    }
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, image.size.width, image.size.height, GL_RGBA, GL_UNSIGNED_BYTE,
                    image.pixels.data());

    const Vec2 texels_per_unit = image.size.to_vec2() / layer.area.get_size();
    const auto to_clip = [&](Vec2 point) { return projection.to_pixels(point) / size_.to_vec2() * 2.0 - 1.0; };
    const auto to_texels = [&](Vec2 point) { return (point - layer.area.min) * texels_per_unit; };

    layer_pipeline_.set_uniform("clip_corners", to_clip(layer.clip_rect.min), to_clip(layer.clip_rect.max));
    layer_pipeline_.set_uniform("texel_corners", to_texels(layer.clip_rect.min), to_texels(layer.clip_rect.max));
    layer_pipeline_.set_uniform("texel_size", 1.0 / image.size.to_vec2());
    layer_pipeline_.set_uniform(
        "sharpness",
        layer.is_smooth ? 1 : std::max(1.0, projection.get_scale() / texels_per_unit.x / max_blended_cell_pixels));
    layer_pipeline_.draw_arrays(GL_TRIANGLE_STRIP, 4);
}

void Renderer::draw_sprites(const std::vector<Sprite>& sprites, const Projection& projection) const {
    glEnable(GL_PROGRAM_POINT_SIZE);
    sprite_pipeline_.set_uniform("viewport_size", size_.to_vec2());
    sprite_pipeline_.set_uniform("transform", projection.to_pixels(Vec2(0.0)), Vec2(projection.get_scale()));
    sprite_pipeline_.draw_arrays(GL_POINTS, sprites.size(), std::as_bytes(std::span(sprites)));
}

void Renderer::draw_primitives(const PrimitiveList& primitives, const Projection& projection) const {
    std::vector<PrimitiveVertex> vertices;
    vertices.reserve(primitives.size() * 6);
    for (const Primitive& primitive : primitives) {
        add_triangles(vertices, primitive, projection, size_);
    }
    primitive_pipeline_.set_uniform("viewport_size", size_.to_vec2());
    primitive_pipeline_.draw_arrays(GL_TRIANGLES, vertices.size(), std::as_bytes(std::span(vertices)));
}

} // namespace motes
