#pragma once

#include "kernels/math/perspective_camera.hpp"

namespace motes::cyclone {

/// The force source between two adjacent points of the helix.
struct Segment {
    alignas(16) Vec3 front;
    alignas(16) Vec3 force; ///< The force at `front`, divided by the fourth power of the range.
};

/// The coordinates of one particle (`V` is float) or of one particle per SIMD lane.
template <class V> struct GenericVec3 {
    V x;
    V y;
    V z;
};

/// Adds force x (1 - d²/R²)² to `sum`. The term is exactly zero for d >= R, so a caller may skip segments that are out
/// of range.
template <class V>
MOTES_HOST_DEVICE void add_force(GenericVec3<V>& sum, const GenericVec3<V>& position, const Segment& segment,
                                 float range_squared) {
    const V dx = position.x - segment.front.x;
    const V dy = position.y - segment.front.y;
    const V dz = position.z - segment.front.z;
    const V falloff = clamp_to_nonnegative(fma(-dz, dz, fma(-dy, dy, fma(-dx, dx, broadcast<V>(range_squared)))));
    const V weight = falloff * falloff;
    sum.x = fma(weight, broadcast<V>(segment.force.x), sum.x);
    sum.y = fma(weight, broadcast<V>(segment.force.y), sum.y);
    sum.z = fma(weight, broadcast<V>(segment.force.z), sum.z);
}

/// A non-owning view of the helix's force segments on one tick.
struct WindField {
    struct SegmentRange {
        int first;
        int end;
    };

    const Segment* segments;
    int segment_count;
    float range;
    Vec3 base_position;
    Vec3 axis; ///< A unit vector, along which the segments are evenly spaced.
    float height;

    MOTES_HOST_DEVICE float get_axial_height(const Vec3& point) const { return dot(point - base_position, axis); }

    /// Returns the segments that can affect a point with an axial height from `min_height` to `max_height`.
    MOTES_HOST_DEVICE SegmentRange find_segments_in_range(float min_height, float max_height) const {
        const auto get_index = [&](float axial_height, float margin) {
            const auto index_limit = static_cast<float>(segment_count);
            return static_cast<int>(min(max(axial_height * (index_limit / height) + margin, 0.0F), index_limit));
        };
        return {get_index(min_height - range, -1), get_index(max_height + range, 1)};
    }

    /// Returns a sort key below `layer_count` x `sector_count` that is similar for points that are close together:
    /// the layer along the axis, and then the sector of a pseudo-angle around it.
    MOTES_HOST_DEVICE int get_sort_key(const Vec3& point, int layer_count, int sector_count) const {
        const float axial_height = get_axial_height(point);
        const Vec3 radial = point - base_position - axis * axial_height;
        const float sine = radial.z / (std::abs(radial.x) + std::abs(radial.z) + 1e-3F);
        const auto layer_scale = static_cast<float>(layer_count);
        const auto layer = static_cast<int>(min(max(axial_height / height * layer_scale, 0.0F), layer_scale - 1));
        const float pseudo_angle = radial.x > 0 ? 1 + sine : 3 - sine;
        return layer * sector_count + static_cast<int>(pseudo_angle * (static_cast<float>(sector_count) / 4.001F));
    }

    MOTES_HOST_DEVICE Vec3 compute_force(const Vec3& point) const {
        GenericVec3<float> sum{};
        const SegmentRange segment_range = find_segments_in_range(get_axial_height(point), get_axial_height(point));
        for (int index = segment_range.first; index < segment_range.end; ++index) {
            add_force(sum, {point.x, point.y, point.z}, segments[index], range * range);
        }
        return {sum.x, sum.y, sum.z};
    }
};

} // namespace motes::cyclone
