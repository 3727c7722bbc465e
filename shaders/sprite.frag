#version 330 core

flat in vec4 vertex_color;

out vec4 color;

void main() {
    vec2 offset = gl_PointCoord * 2.0 - 1.0;
    color = vec4(vertex_color.rgb, vertex_color.a * max(1.0 - dot(offset, offset), 0.0));
}
