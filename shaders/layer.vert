#version 330 core

// Generates a rectangle as a four-vertex triangle strip, without a vertex buffer.
uniform vec4 clip_corners;  // Top left and bottom right, in clip space.
uniform vec4 texel_corners; // The same corners, in texels.

out vec2 texel;

void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    texel = mix(texel_corners.xy, texel_corners.zw, corner);
    gl_Position = vec4(mix(clip_corners.xy, clip_corners.zw, corner), 0.0, 1.0);
}
