#pragma once

#include "gui/toolbox.hpp"
#include "gui/viewport.hpp"

namespace motes {

/// Converts mouse input to actions and camera movement. Positions are in view pixels.
class MouseController {
public:
    using CameraMove = Camera (ViewTransform::*)(Vec2 pixels) const;

    MouseController(SimulationClient& client, Toolbox& toolbox, Viewport& viewport)
        : client_(client), toolbox_(toolbox), viewport_(viewport) {}

    void set_position(Vec2 position);
    void begin_drag();
    void end_drag();
    void set_camera_move(CameraMove camera_move) { camera_move_ = camera_move; }
    void zoom_camera(double notch_count);

    /// Ends a drag without applying its action.
    void cancel_drag();

    Vec2 get_position() const { return position_; }
    Vec2 get_world_position() const { return viewport_.get_transform().to_world(position_); }
    bool is_dragging() const { return drag_ || camera_move_ != nullptr; }

    /// Returns the action that ending the drag now would apply, if the engine previews the tool.
    std::optional<Action> get_preview_action() const;

    /// Draws the outline of the brush, or of the shape being dragged.
    void draw_outline() const;

private:
    struct Drag {
        Tool tool;
        Stroke stroke;
        Vec2 start_position; ///< Both positions are in world coordinates.
        Vec2 last_position;
        bool has_moved = false; ///< True once the drag has exceeded `drag_threshold_em`.
    };

    const Tool& get_effective_tool(const Drag& drag) const;
    Action make_action(const Tool& tool, Stroke stroke, Vec2 from, Vec2 to) const;
    void repeat_brush_action(Drag& drag);

    SimulationClient& client_;
    Toolbox& toolbox_;
    Viewport& viewport_;
    Vec2 position_{-1.0};
    std::optional<Drag> drag_;
    CameraMove camera_move_ = nullptr;
};

} // namespace motes
