#pragma once

#include "graphics/frame.hpp"

namespace motes {

/// A renderer with its own OpenGL context, which needs no window or display. One thread at a time may use it. It must
/// not be created or used on a thread that draws a window.
struct OffscreenRenderer {
    RenderFunction render_frame;
    RendererType renderer_type = RendererType::software;
};

OffscreenRenderer create_offscreen_renderer();

} // namespace motes
