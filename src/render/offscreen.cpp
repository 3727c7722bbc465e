#include "render/offscreen.hpp"

#include "render/renderer.hpp"

#include <array>
#include <dlfcn.h>
#include <epoxy/egl.h>
#include <memory>
#include <optional>
#include <stdexcept>

namespace motes {
namespace {

/// Returns true if rendering would only copy the frame's one layer. On software OpenGL that copy costs as much as
/// encoding.
bool is_passthrough_frame(const Frame& frame) {
    if (frame.layers.size() != 1 || !frame.sprites.empty() || !frame.primitives.empty()) {
        return false;
    }
    const auto& [image, area, clip_rect, is_smooth] = frame.layers.front();
    const Projection projection = frame.get_projection(frame.request.camera, frame.request.size);
    const auto covers_image = [&](const Rect& rect) {
        return projection.to_pixels(rect.min) == Vec2(0.0) && projection.to_pixels(rect.max) == image.size.to_vec2();
    };
    return image.size == frame.request.size && covers_image(area) && covers_image(clip_rect);
}

/// libepoxy aborts the process at the first OpenGL call if it can load neither library.
bool has_opengl_library() {
    return dlopen("libOpenGL.so.0", RTLD_LAZY) != nullptr || dlopen("libGL.so.1", RTLD_LAZY) != nullptr;
}

class OffscreenContext {
public:
    OffscreenContext() {
        std::array<EGLDeviceEXT, 16> devices{};
        EGLint count = 0;
        if (has_opengl_library() && epoxy_has_egl() &&
            epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_EXT_platform_device")) {
            eglQueryDevicesEXT(devices.size(), devices.data(), &count);
        }
        // EGL lists GPUs before the software renderer.
        for (EGLint index = 0; index < count && context_ == EGL_NO_CONTEXT; ++index) {
            create_context(devices.at(index));
        }
        if (context_ == EGL_NO_CONTEXT) {
            throw std::runtime_error("images and videos need OpenGL 3.3 through EGL; install a graphics driver "
                                     "(on Debian: libegl1, libgl1, libegl-mesa0 and libgl1-mesa-dri)");
        }
    }

    RendererType query_renderer_type() {
        const ContextGuard guard = acquire_context();
        return get_renderer_type();
    }

    OffscreenContext(const OffscreenContext&) = delete;
    OffscreenContext& operator=(const OffscreenContext&) = delete;

    // The display is not terminated, because all contexts on a device share it.
    ~OffscreenContext() {
        make_current(context_);
        renderer_.reset();
        make_current(EGL_NO_CONTEXT);
        eglDestroyContext(display_, context_);
    }

    Image render_frame(const Frame& frame) {
        if (is_passthrough_frame(frame)) {
            return frame.layers.front().image;
        }
        const ContextGuard guard = acquire_context();
        Renderer& renderer = renderer_ ? *renderer_ : renderer_.emplace();
        renderer.draw_frame(frame, frame.request.camera, frame.request.size);
        return renderer.read_pixels();
    }

private:
    using ContextGuard = std::unique_ptr<OffscreenContext, void (*)(OffscreenContext*)>;

    ContextGuard acquire_context() {
        if (!make_current(context_)) {
            throw std::runtime_error("the OpenGL context was lost; try again");
        }
        return {this, [](OffscreenContext* self) { self->make_current(EGL_NO_CONTEXT); }};
    }

    void create_context(EGLDeviceEXT device) {
        constexpr std::array<EGLint, 5> config_attributes{EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
                                                          EGL_OPENGL_BIT, EGL_NONE};
        constexpr std::array<EGLint, 5> context_attributes{EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3,
                                                           EGL_NONE};
        display_ = eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
        EGLConfig config = nullptr;
        EGLint count = 0;
        if (eglInitialize(display_, nullptr, nullptr) == EGL_TRUE && eglBindAPI(EGL_OPENGL_API) == EGL_TRUE &&
            eglChooseConfig(display_, config_attributes.data(), &config, 1, &count) == EGL_TRUE && count > 0) {
            context_ = eglCreateContext(display_, config, EGL_NO_CONTEXT, context_attributes.data());
        }
    }

    bool make_current(EGLContext context) {
        eglBindAPI(EGL_OPENGL_API); // The bound API is per-thread state.
        return eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context) == EGL_TRUE;
    }

    EGLDisplay display_ = EGL_NO_DISPLAY;
    EGLContext context_ = EGL_NO_CONTEXT;
    std::optional<Renderer> renderer_;
};

} // namespace

OffscreenRenderer create_offscreen_renderer() {
    const auto context = std::make_shared<OffscreenContext>();
    return {[context](const Frame& frame) { return context->render_frame(frame); }, context->query_renderer_type()};
}

} // namespace motes
