#pragma once

#include "kernels/cyclone/heightfield.hpp"

#include <cstddef>
#include <cstdint>

namespace motes::cyclone {

/// A non-owning array of vectors, in structure-of-arrays layout.
struct Vec3Arrays {
    float* x;
    float* y;
    float* z;

    static Vec3Arrays make_view(float* first, std::size_t pitch) { return {first, first + pitch, first + 2 * pitch}; }

    MOTES_HOST_DEVICE Vec3 get(std::ptrdiff_t index) const { return {x[index], y[index], z[index]}; }
    MOTES_HOST_DEVICE void set(std::ptrdiff_t index, const Vec3& value) const {
        x[index] = value.x;
        y[index] = value.y;
        z[index] = value.z;
    }
};

/// A non-owning view of all particles, in chunks of consecutive ids. The order within a chunk is arbitrary.
struct ParticleView {
    static constexpr int chunk_size = 1 << 15;

    Vec3Arrays position;
    Vec3Arrays velocity;
    std::int32_t* id;
    int count;

    MOTES_HOST_DEVICE int get_chunk_count() const { return (count - 1) / chunk_size + 1; }
    MOTES_HOST_DEVICE int get_chunk_size(int index) const { return min(count - index * chunk_size, chunk_size); }
    MOTES_HOST_DEVICE Particle get(std::ptrdiff_t index) const { return {position.get(index), velocity.get(index)}; }
    MOTES_HOST_DEVICE void set(std::ptrdiff_t index, const Particle& particle) const {
        position.set(index, particle.position);
        velocity.set(index, particle.velocity);
    }
};

/// Adapts `function(particles, index)` to `for_each_index`.
template <class Function> struct ForEachParticle {
    static constexpr const char* name = Function::name;

    ParticleView particles;
    int first_index;
    Function function;

    MOTES_HOST_DEVICE void operator()(int offset) const { function(particles, first_index + offset); }
};

/// Copies `vectors` to `packed`, which is in id order and starts at `first_id`.
struct PackVectors {
    static constexpr const char* name = "cyclone.pack";

    Vec3Arrays vectors;
    Vec3* packed;
    int first_id;

    MOTES_HOST_DEVICE void operator()(const ParticleView& particles, int index) const {
        packed[particles.id[index] - first_id] = vectors.get(index);
    }
};

/// The inverse of `PackVectors`. Counts the vectors whose x or z exceeds `xz_limit` in magnitude.
struct UnpackVectors {
    static constexpr const char* name = "cyclone.unpack";

    Vec3Arrays vectors;
    const Vec3* packed;
    int first_id;
    float xz_limit;
    int* invalid_count;

    MOTES_HOST_DEVICE void operator()(const ParticleView& particles, int index) const {
        const Vec3 vector = packed[particles.id[index] - first_id];
        vectors.set(index, vector);
        if (max(std::abs(vector.x), std::abs(vector.z)) > xz_limit) {
            add_atomically(invalid_count, 1);
        }
    }
};

} // namespace motes::cyclone
