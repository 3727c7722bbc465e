#version 330 core

uniform sampler2D image;
uniform vec2 texel_size;
uniform float sharpness; // 1 gives bilinear filtering; higher values narrow the blend at cell edges.

in vec2 texel;
out vec4 color;

void main() {
    vec2 texel_edge = floor(texel + 0.5);
    vec2 sample_position = texel_edge + clamp((texel - texel_edge) * sharpness, -0.5, 0.5);
    color = texture(image, sample_position * texel_size);
}
