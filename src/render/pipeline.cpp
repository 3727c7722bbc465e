#include "render/pipeline.hpp"

#include "base/assets.hpp"
#include "base/format.hpp"

#include <array>
#include <epoxy/gl.h>
#include <glm/vec4.hpp>
#include <numeric>
#include <stdexcept>

namespace motes {
namespace {

void attach_shader(GLuint program, GLenum stage, const std::string& file) {
    const std::string_view source = get_assets().at("shaders/" + file);
    const char* text = source.data();
    const auto length = static_cast<GLint>(source.size());
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &text, &length);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

GLuint link_program(const std::string& name) {
    const GLuint program = glCreateProgram();
    attach_shader(program, GL_VERTEX_SHADER, name + ".vert");
    attach_shader(program, GL_FRAGMENT_SHADER, name + ".frag");
    glLinkProgram(program);
    GLint link_status = GL_FALSE;
    glGetProgramiv(program, GL_LINK_STATUS, &link_status);
    if (link_status == GL_FALSE) {
        std::array<char, 512> log{};
        glGetProgramInfoLog(program, log.size(), nullptr, log.data());
        throw std::runtime_error(
            format_text("OpenGL rejected the {} shader ({}); update the graphics driver", name, log.data()));
    }
    return program;
}

} // namespace

Pipeline::Pipeline(const std::string& name, const std::vector<int>& attribute_sizes) : program_(link_program(name)) {
    glGenVertexArrays(1, &vertex_array_);
    glGenBuffers(1, &buffer_);
    if (attribute_sizes.empty()) {
        return;
    }
    glBindVertexArray(vertex_array_);
    glBindBuffer(GL_ARRAY_BUFFER, buffer_);
    const int stride = 4 * std::reduce(attribute_sizes.begin(), attribute_sizes.end(), 1);
    GLuint index = 0;
    std::size_t offset = 0;
    const auto add_attribute = [&](int size, GLenum type) {
        glEnableVertexAttribArray(index);
        // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes an offset as a pointer.
        glVertexAttribPointer(index++, size, type, GL_TRUE, stride, reinterpret_cast<const void*>(offset));
        offset += size * sizeof(float);
    };
    for (const int size : attribute_sizes) {
        add_attribute(size, GL_FLOAT);
    }
    add_attribute(4, GL_UNSIGNED_BYTE);
}

Pipeline::~Pipeline() {
    glDeleteBuffers(1, &buffer_);
    glDeleteVertexArrays(1, &vertex_array_);
    glDeleteProgram(program_);
}

void Pipeline::set_uniform(const char* name, double value) const {
    glUniform1f(get_uniform_location(name), static_cast<float>(value));
}

void Pipeline::set_uniform(const char* name, Vec2 value) const {
    const glm::vec2 pair(value);
    glUniform2f(get_uniform_location(name), pair.x, pair.y);
}

void Pipeline::set_uniform(const char* name, Vec2 first, Vec2 second) const {
    const glm::vec4 vector(first, second);
    glUniform4f(get_uniform_location(name), vector.x, vector.y, vector.z, vector.w);
}

void Pipeline::draw_arrays(unsigned mode, std::size_t vertex_count, std::span<const std::byte> vertices) const {
    glUseProgram(program_);
    glBindVertexArray(vertex_array_);
    glBindBuffer(GL_ARRAY_BUFFER, buffer_);
    glBufferData(GL_ARRAY_BUFFER, std::ssize(vertices), vertices.data(), GL_STREAM_DRAW);
    glDrawArrays(mode, 0, static_cast<GLsizei>(vertex_count));
}

int Pipeline::get_uniform_location(const char* name) const {
    glUseProgram(program_);
    return glGetUniformLocation(program_, name);
}

} // namespace motes
