#version 330 core

in vec2 offset;
flat in vec4 box_parameters;
flat in float edge_width;
flat in vec4 vertex_color;

out vec4 color;

void main() {
    vec2 corner_offset = abs(offset) - box_parameters.xy + box_parameters.z;
    float signed_distance =
        length(max(corner_offset, 0.0)) + min(max(corner_offset.x, corner_offset.y), 0.0) - box_parameters.z;
    signed_distance =
        box_parameters.w > 0.0 ? max(signed_distance, -signed_distance - box_parameters.w) : signed_distance;
    color = vec4(vertex_color.rgb, vertex_color.a * smoothstep(-0.5, 0.5, -signed_distance / edge_width));
}
