#include "graphics/software_bloom.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

namespace motes {
namespace {

constexpr int rgba_channel_count = 4;
constexpr int rows_per_task = 16;

/// Emitted light at a fraction of the image's resolution, with interleaved channels.
struct BloomBuffer {
    int width;
    int height;
    std::vector<float> values = std::vector<float>(static_cast<std::size_t>(width) * height * rgba_channel_count);

    float* get_row(int y) { return &values[static_cast<std::size_t>(y) * width * rgba_channel_count]; }
};

std::uint8_t* get_row_bytes(Image& image, int y) {
    return reinterpret_cast<std::uint8_t*>(&image.pixels[static_cast<std::size_t>(y) * image.size.width]);
}

BloomBuffer downsample_image(Image& image, int divisor, const CpuConfig& cpu) {
    const auto [width, height] = image.size;
    BloomBuffer bloom{(width + divisor - 1) / divisor, (height + divisor - 1) / divisor};
    cpu.parallel_for(bloom.height, [&](int row) {
        const int end = std::min((row + 1) * divisor, height);
        for (int column = 0; column < bloom.width; ++column) {
            const int left = column * divisor;
            const int count = std::min(divisor, width - left);
            std::array<std::uint32_t, rgba_channel_count> sum{};
            for (int y = row * divisor; y < end; ++y) {
                const std::uint8_t* pixel = get_row_bytes(image, y) + left * rgba_channel_count;
                for (int x = 0; x < count; ++x, pixel += rgba_channel_count) {
                    for (int channel = 0; channel < rgba_channel_count; ++channel) {
                        sum[channel] += static_cast<std::uint32_t>(pixel[channel] * pixel[3]);
                    }
                }
            }
            const float scale = 1 / (255.0F * 255 * static_cast<float>(count * (end - row * divisor)));
            for (int channel = 0; channel < rgba_channel_count; ++channel) {
                bloom.get_row(row)[column * rgba_channel_count + channel] = static_cast<float>(sum[channel]) * scale;
            }
        }
    });
    return bloom;
}

/// Blurs `count` items of `stride` floats each with a two-way recursive filter, whose cost is independent of `decay`.
void blur_exponential(float* values, int count, int stride, float decay) {
    const auto blend_item = [&](int target_index, int source_index) {
        float* target = values + static_cast<std::ptrdiff_t>(target_index) * stride;
        const float* source = values + static_cast<std::ptrdiff_t>(source_index) * stride;
#pragma omp simd
        for (int i = 0; i < stride; ++i) {
            // The constant keeps long tails from becoming subnormal, which is slow.
            target[i] += (source[i] - target[i]) * decay + 1e-9F;
        }
    };
    for (int item = 1; item < count; ++item) {
        blend_item(item, item - 1);
    }
    for (int item = count - 1; item > 0; --item) {
        blend_item(item - 1, item);
    }
}

/// The two low-resolution pixels that a full-resolution pixel interpolates between.
struct LinearTaps {
    int first;
    int second;
    float fraction;

    LinearTaps(int pixel, int divisor, int count) {
        const float position = std::max((static_cast<float>(pixel) + 0.5F) / static_cast<float>(divisor) - 0.5F, 0.0F);
        first = static_cast<int>(position);
        second = std::min(first + 1, count - 1);
        fraction = position - static_cast<float>(first);
    }
};

/// Returns every row of `bloom` upsampled to `width`, as 8-bit intensities.
std::vector<std::uint8_t> upsample_rows(BloomBuffer& bloom, int width, int divisor, float strength,
                                        const CpuConfig& cpu) {
    std::vector<std::uint8_t> upsampled(static_cast<std::size_t>(width) * bloom.height * rgba_channel_count);
    cpu.parallel_for(bloom.height, [&](int y) {
        const float* source_row = bloom.get_row(y);
        std::uint8_t* target_row = &upsampled[static_cast<std::size_t>(y) * width * rgba_channel_count];
        for (int x = 0; x < width; ++x) {
            const LinearTaps taps(x, divisor, bloom.width);
            for (int channel = 0; channel < rgba_channel_count; ++channel) {
                const float left = source_row[taps.first * rgba_channel_count + channel];
                const float intensity =
                    left + (source_row[taps.second * rgba_channel_count + channel] - left) * taps.fraction;
                target_row[x * rgba_channel_count + channel] =
                    static_cast<std::uint8_t>(std::min(intensity * strength, 1.0F) * 255);
            }
        }
    });
    return upsampled;
}

} // namespace

[[gnu::flatten]] void blur_image(const FloatImageView& image, double radius) {
    // A single pass would give a diamond-shaped kernel.
    const auto decay = static_cast<float>(radius / (radius + 3));
    const int stride = image.width * image.channel_count;
    for (int pass = 0; pass < 2; ++pass) {
        for (int y = 0; y < image.height; ++y) {
            blur_exponential(image.values + static_cast<std::ptrdiff_t>(y) * stride, image.width, image.channel_count,
                             decay);
        }
        blur_exponential(image.values, image.height, stride, decay);
    }
}

void apply_bloom(Image& image, double radius, double strength, const CpuConfig& cpu) {
    const int divisor = std::clamp(static_cast<int>(radius / 3), 1, 64);
    BloomBuffer bloom = downsample_image(image, divisor, cpu);
    blur_image({bloom.values.data(), bloom.width, bloom.height, rgba_channel_count}, radius / divisor);
    const std::vector<std::uint8_t> upsampled =
        upsample_rows(bloom, image.size.width, divisor, static_cast<float>(strength), cpu);

    const int row_bytes = image.size.width * rgba_channel_count;
    cpu.parallel_for((image.size.height + rows_per_task - 1) / rows_per_task, [&](int task) {
        for (int y = task * rows_per_task; y < std::min((task + 1) * rows_per_task, image.size.height); ++y) {
            const LinearTaps taps(y, divisor, bloom.height);
            const std::uint8_t* above = &upsampled[static_cast<std::size_t>(taps.first) * row_bytes];
            const std::uint8_t* below = &upsampled[static_cast<std::size_t>(taps.second) * row_bytes];
            const auto fraction = static_cast<std::uint16_t>(taps.fraction * 256);
            std::uint8_t* bytes = get_row_bytes(image, y);
#pragma omp simd
            for (int i = 0; i < row_bytes; ++i) {
                const auto intensity =
                    static_cast<std::uint16_t>(above[i] * (256 - fraction) + below[i] * fraction) >> 8U;
                bytes[i] += static_cast<std::uint8_t>(static_cast<std::uint16_t>((255 - bytes[i]) * intensity) >> 8U);
            }
            for (int i = 3; i < row_bytes; i += rgba_channel_count) {
                bytes[i] = 255;
            }
        }
    });
}

} // namespace motes
