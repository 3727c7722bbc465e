#pragma once

#include "device/cpu.hpp"
#include "graphics/frame.hpp"

namespace motes {

/// A non-owning float image with interleaved channels.
struct FloatImageView {
    float* values;
    int width;
    int height;
    int channel_count;
};

/// Blurs over about `radius` pixels, at a cost independent of `radius`.
void blur_image(const FloatImageView& image, double radius);

/// Adds bloom of about `radius` pixels, using alpha as each pixel's emission, and makes `image` opaque. On software
/// OpenGL this is much cheaper than a bloom shader.
void apply_bloom(Image& image, double radius, double strength, const CpuConfig& cpu);

} // namespace motes
