#version 330 core

uniform vec2 viewport_size; // All lengths and positions are in pixels.

layout(location = 0) in vec4 in_position;       // xy: viewport position; zw: offset from the center, in local axes.
layout(location = 1) in vec4 in_box_parameters; // xy: half size; z: corner radius; w: outline width, or 0 if filled.
layout(location = 2) in float in_edge_width;    // The width over which the edge fades out.
layout(location = 3) in vec4 in_color;

out vec2 offset;
flat out vec4 box_parameters;
flat out float edge_width;
flat out vec4 vertex_color;

void main() {
    offset = in_position.zw;
    box_parameters = in_box_parameters;
    edge_width = in_edge_width;
    vertex_color = in_color;
    gl_Position = vec4(in_position.xy / viewport_size * 2.0 - 1.0, 0.0, 1.0);
}
