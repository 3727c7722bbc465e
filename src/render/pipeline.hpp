#pragma once

#include "kernels/math/shape.hpp"

#include <cstddef>
#include <span>
#include <string>
#include <vector>

namespace motes {

/// A shader program and its vertex buffer. Every call requires its OpenGL context to be current.
class Pipeline {
public:
    /// Compiles shaders/NAME.vert and .frag. A vertex has one float attribute per entry of `attribute_sizes`, followed
    /// by an RGBA8 color.
    explicit Pipeline(const std::string& name, const std::vector<int>& attribute_sizes = {});
    Pipeline(const Pipeline&) = delete;
    Pipeline& operator=(const Pipeline&) = delete;
    ~Pipeline();

    void set_uniform(const char* name, double value) const;
    void set_uniform(const char* name, Vec2 value) const;
    void set_uniform(const char* name, Vec2 first, Vec2 second) const;
    void draw_arrays(unsigned mode, std::size_t vertex_count, std::span<const std::byte> vertices = {}) const;

private:
    int get_uniform_location(const char* name) const;

    unsigned program_ = 0;
    unsigned vertex_array_ = 0;
    unsigned buffer_ = 0;
};

} // namespace motes
