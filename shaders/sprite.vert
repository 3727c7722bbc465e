#version 330 core

uniform vec2 viewport_size; // In pixels.
uniform vec4 transform;     // xy: pixel position of the origin; zw: pixels per unit.

layout(location = 0) in vec3 in_sprite; // x, y and diameter.
layout(location = 1) in vec4 in_color;

flat out vec4 vertex_color;

void main() {
    vertex_color = in_color;
    gl_PointSize = in_sprite.z * transform.z;
    gl_Position = vec4((transform.xy + in_sprite.xy * transform.zw) / viewport_size * 2.0 - 1.0, 0.0, 1.0);
}
