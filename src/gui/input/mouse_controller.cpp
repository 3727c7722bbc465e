#include "gui/input/mouse_controller.hpp"

#include "gui/theme.hpp"

#include <glm/geometric.hpp>
#include <numbers>

namespace motes {
namespace {

/// A drag shorter than this distance is a click.
constexpr float drag_threshold_em = 0.5F;
constexpr double zoom_per_notch = 1.25;

bool is_continuous(const Tool& tool, Stroke stroke) {
    return tool.gesture == Tool::Gesture::steer || (tool.gesture == Tool::Gesture::paint && stroke == Stroke::freehand);
}

/// Draws a light line over a wider dark line, so that the path is visible on any background.
void draw_path(const std::vector<Vec2>& path, bool is_closed, const Viewport& viewport) {
    const ViewTransform transform = viewport.get_transform();
    ImDrawList& draw_list = *ImGui::GetBackgroundDrawList();
    for (const auto& [color, width] :
         {std::pair(IM_COL32(0, 0, 0, 130), 0.2F), std::pair(IM_COL32(255, 255, 255, 220), 0.08F)}) {
        for (const Vec2 point : path) {
            draw_list.PathLineTo(viewport.area.to_points(transform.to_pixels(point)));
        }
        draw_list.PathStroke(color, is_closed ? ImDrawFlags_Closed : ImDrawFlags_None, em_to_pixels(width));
    }
}

void draw_ellipse(Vec2 center, Vec2 radii, const Viewport& viewport) {
    constexpr int vertex_count = 64;
    std::vector<Vec2> path;
    for (int vertex_index = 0; vertex_index < vertex_count; ++vertex_index) {
        const double angle = 2 * std::numbers::pi * vertex_index / vertex_count;
        path.push_back(center + radii * Vec2(std::cos(angle), std::sin(angle)));
    }
    draw_path(path, true, viewport);
}

} // namespace

void MouseController::set_position(Vec2 position) {
    if (camera_move_ != nullptr) {
        viewport_.camera = (viewport_.get_transform().*camera_move_)(position - position_);
    }
    position_ = position;
    if (drag_) {
        const double pixels =
            glm::distance(get_world_position(), drag_->start_position) * viewport_.get_transform().get_scale();
        drag_->has_moved = drag_->has_moved || pixels > em_to_pixels(drag_threshold_em);
        repeat_brush_action(*drag_);
    }
}

void MouseController::begin_drag() {
    if (toolbox_.is_picking) {
        toolbox_.pick_tool(get_world_position());
        return;
    }
    const Tool& tool = toolbox_.get_selected_tool();
    repeat_brush_action(
        drag_.emplace(Drag{tool, toolbox_.get_stroke(tool), get_world_position(), get_world_position()}));
}

void MouseController::end_drag() {
    if (const std::optional<Action> preview_action = get_preview_action()) {
        client_.apply_action(*preview_action);
    } else if (drag_ && !is_continuous(drag_->tool, drag_->stroke)) {
        const Tool& tool = get_effective_tool(*drag_);
        const bool is_painting = tool.gesture == Tool::Gesture::paint;
        Action action = make_action(tool, drag_->stroke, drag_->start_position,
                                    is_painting ? get_world_position() : drag_->start_position);
        if (tool.gesture == Tool::Gesture::aim) {
            const Vec2 direction = drag_->has_moved ? get_world_position() - drag_->start_position : Vec2(1, 0);
            action.values["angle"] = std::atan2(direction.y, direction.x) * 180 / std::numbers::pi;
        }
        client_.apply_action(action);
    }
    cancel_drag();
}

std::optional<Action> MouseController::get_preview_action() const {
    if (!drag_ || drag_->tool.gesture != Tool::Gesture::drag) {
        return std::nullopt;
    }
    return Action{.tool = drag_->tool.name,
                  .values = drag_->tool.make_drag_arguments(
                      drag_->start_position, drag_->has_moved ? get_world_position() : drag_->start_position)};
}

void MouseController::cancel_drag() {
    if (drag_) {
        client_.hold_action(std::nullopt);
        drag_.reset();
    }
}

void MouseController::zoom_camera(double notch_count) {
    viewport_.camera = viewport_.get_transform().zoom_camera(std::pow(zoom_per_notch, notch_count), position_);
}

void MouseController::draw_outline() const {
    const Tool& tool = drag_ ? get_effective_tool(*drag_) : toolbox_.get_selected_tool();
    const Stroke stroke = drag_ ? drag_->stroke : toolbox_.get_stroke(tool);
    const Vec2 to = get_world_position();
    const Vec2 from = drag_ && !is_continuous(tool, stroke) ? drag_->start_position : to;
    const double marker_radius = em_to_pixels(0.25F) / viewport_.get_transform().get_scale();
    if (stroke == Stroke::fill || toolbox_.is_picking || !tool.has_brush()) {
        draw_ellipse(to, Vec2(marker_radius), viewport_);
        return;
    }
    if (stroke == Stroke::box || stroke == Stroke::ellipse) {
        stroke == Stroke::box ? draw_path({from, {to.x, from.y}, to, {from.x, to.y}}, true, viewport_)
                              : draw_ellipse((from + to) / 2.0, (to - from) / 2.0, viewport_);
        return;
    }
    const double radius = std::max(toolbox_.get_brush(tool).radius + 0.5, marker_radius);
    draw_ellipse(from, Vec2(radius), viewport_);
    if (from == to) {
        return;
    }
    const Vec2 tangent = glm::normalize(to - from);
    const Vec2 normal(-tangent.y, tangent.x);
    if (tool.gesture == Tool::Gesture::paint) {
        draw_ellipse(to, Vec2(radius), viewport_);
        draw_path({from + normal * radius, to + normal * radius}, false, viewport_);
        draw_path({from - normal * radius, to - normal * radius}, false, viewport_);
    } else if (tool.gesture == Tool::Gesture::aim) {
        const Vec2 head_base = to - tangent * marker_radius * 3.0;
        const Vec2 head_side = normal * marker_radius * 1.5;
        draw_path({from, to}, false, viewport_);
        draw_path({head_base + head_side, to, head_base - head_side}, false, viewport_);
    }
}

const Tool& MouseController::get_effective_tool(const Drag& drag) const {
    return drag.has_moved && !drag.tool.drag_tool.empty() ? toolbox_.get_tool(drag.tool.drag_tool) : drag.tool;
}

Action MouseController::make_action(const Tool& tool, Stroke stroke, Vec2 from, Vec2 to) const {
    const Brush& brush = toolbox_.get_brush(tool);
    ValueMap shape{{"from", from}, {"to", to}};
    if (stroke == Stroke::box || stroke == Stroke::ellipse) {
        shape["shape"] = stroke == Stroke::box ? "box" : "ellipse";
    } else if (stroke == Stroke::fill) {
        shape = {{"shape", "fill"}, {"at", to}};
    } else if (from == to) {
        shape = {{"at", from}, {"radius", brush.radius}};
    } else {
        shape["shape"] = "line";
        shape["radius"] = brush.radius;
    }
    return {.tool = tool.name, .values = merge_values(brush.values, shape)};
}

// Each call paints a line from the previous position, so that a fast stroke leaves no gaps.
void MouseController::repeat_brush_action(Drag& drag) {
    if (is_continuous(drag.tool, drag.stroke)) {
        const Vec2 position = get_world_position();
        client_.apply_action(make_action(drag.tool, drag.stroke, drag.last_position, position));
        client_.hold_action(make_action(drag.tool, drag.stroke, position, position));
        drag.last_position = position;
    }
}

} // namespace motes
