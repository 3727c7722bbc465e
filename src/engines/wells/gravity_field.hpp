#pragma once

#include "kernels/math/shape.hpp"

#include <bit>
#include <vector>

namespace motes::wells {

inline constexpr double max_strength = 1e10;

struct Well {
    Vec2 center;
    double radius;
    double strength; ///< The acceleration of a particle times its distance from `center`.

    /// Particles bounce this far outside `radius`, so that rounding to floats cannot move them inside the well.
    double get_skin_width() const { return 1e-6 * (std::abs(center.x) + std::abs(center.y) + radius + 1); }
};

/// The square of the distance from a well's center within which the force is softened, so that it stays finite.
inline constexpr double squared_softening = 0.01 * 0.01;

/// Two wells whose forces are summed with one division. As complex numbers, s / (z - a) + t / (z - b) is
/// (s + t) (z - c) / ((z - m)² - e²), where m is their midpoint, e is (b - a) / 2 and c is (t a + s b) / (s + t).
struct WellPair {
    glm::vec2 midpoint;
    glm::vec2 equilibrium; ///< The point c, where the two forces cancel.
    glm::vec2 offset;      ///< The real and imaginary parts of -e².
    float softening_term;
    float kick_scale; ///< The product of -(s + t) and the step duration in seconds.

    /// Adds one step's acceleration to the velocity of a particle at (x, y). `V` is a float or a SIMD vector.
    template <class V> MOTES_HOST_DEVICE void apply_kick(V x, V y, V& velocity_x, V& velocity_y) const {
        const V dx = x - midpoint.x;
        const V dy = y - midpoint.y;
        const V real = fma(dx + dy, dx - dy, broadcast<V>(offset.x));
        const V imaginary = fma(dx + dx, dy, broadcast<V>(offset.y));
        const V scale = kick_scale / fma(real, real, fma(imaginary, imaginary, broadcast<V>(softening_term)));
        // Gauss's complex product needs only three multiplications, which are the bottleneck.
        const V numerator_x = x - equilibrium.x;
        const V numerator_y = y - equilibrium.y;
        const V common_term = real * (numerator_x - numerator_y);
        velocity_x = fma(scale, fma(numerator_y, real + imaginary, common_term), velocity_x);
        velocity_y = fma(scale, fma(numerator_x, imaginary - real, common_term), velocity_y);
    }
};

std::vector<WellPair> pair_wells(std::vector<Well> wells, double step_seconds);

/// Returns the natural logarithm of a positive `value`, to about float precision. Unlike std::log, this function
/// vectorizes and gives the same result on every platform.
MOTES_HOST_DEVICE float portable_log(float value) {
    constexpr std::int32_t sqrt_half_bits = 0x3f3504f3;
    const std::int32_t exponent = (std::bit_cast<std::int32_t>(value) - sqrt_half_bits) >> 23;
    const auto mantissa = std::bit_cast<float>(std::bit_cast<std::int32_t>(value) - exponent * (1 << 23));
    const float t = (mantissa - 1) / (mantissa + 1);
    const float series = 2 + t * t * (2.0F / 3 + t * t * (2.0F / 5 + t * t * (2.0F / 7)));
    return static_cast<float>(exponent) * 0.69314718F + t * series;
}

/// A single-precision copy of a well, for the SIMD loops.
struct WellConstants {
    glm::vec2 center;
    float padded_radius; ///< The radius plus a margin that exceeds the rounding error.
    float strength;

    explicit WellConstants(const Well& well)
        : center(well.center), padded_radius(static_cast<float>(well.radius + 4 * well.get_skin_width())),
          strength(static_cast<float>(well.strength)) {}

    template <class V> MOTES_HOST_DEVICE V get_squared_distance(V x, V y) const {
        return (x - center.x) * (x - center.x) + (y - center.y) * (y - center.y);
    }

    template <class V> MOTES_HOST_DEVICE V get_softened_squared_distance(V x, V y) const {
        return fma(x - center.x, x - center.x, fma(y - center.y, y - center.y, broadcast<V>(squared_softening)));
    }

    /// Returns `strength` times the logarithm of the softened distance.
    MOTES_HOST_DEVICE float compute_potential(float point_x, float point_y) const {
        return strength / 2 * portable_log(get_softened_squared_distance(point_x, point_y));
    }
};

/// Returns the velocity of a circular orbit through `point`, clockwise on the screen. The result is exact for one well,
/// and in the far field of several wells.
Vec2 compute_circular_velocity(const std::vector<Well>& wells, Vec2 point);

} // namespace motes::wells
