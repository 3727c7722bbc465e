#pragma once

#include "base/error.hpp"
#include "gui/capture_manager.hpp"

namespace motes {

/// Copies, pastes and saves the world as text. Every function does nothing unless the engine has a text format.
class TextTransfer {
public:
    TextTransfer(SimulationClient& client, const Viewport& viewport, CaptureManager& captures,
                 NotificationQueue& notifications)
        : client_(client), viewport_(viewport), captures_(captures), notifications_(notifications) {}

    void copy_selection(bool should_cut) {
        query_text(TextExport::Scope::selection, [=, this](const TextExport& result, const TextFormat& format) {
            if (result.text.empty()) {
                throw InputError("there is nothing to copy");
            }
            Window::set_clipboard(result.text);
            notifications_.post_notification({result.warning.empty() ? "Copied" : "Copied; " + result.warning});
            if (should_cut) {
                client_.apply_action({.tool = format.cut_tool});
            }
        });
    }

    void paste_clipboard() {
        if (const std::optional<TextFormat>& format = client_.get_snapshot().engine->text_format) {
            const Vec2 default_position = viewport_.get_transform().to_world(viewport_.area.size.to_vec2() / 3.0);
            client_.apply_action(format->make_paste_action(Window::get_clipboard(),
                                                           viewport_.pointer_position.value_or(default_position)));
        }
    }

    void save_text() {
        query_text(TextExport::Scope::world, [this](const TextExport& result, const TextFormat& format) {
            captures_.save_text(format.extension, result.text);
            if (!result.warning.empty()) {
                notifications_.post_notification({result.warning});
            }
        });
    }

private:
    void query_text(TextExport::Scope scope, const std::function<void(const TextExport&, const TextFormat&)>& on_text) {
        if (const std::optional<TextFormat>& format = client_.get_snapshot().engine->text_format) {
            client_.query_engine([scope](const Engine& engine) { return engine.export_text(scope); },
                                 [on_text, format](const TextExport& result) { on_text(result, *format); });
        }
    }

    SimulationClient& client_;
    const Viewport& viewport_;
    CaptureManager& captures_;
    NotificationQueue& notifications_;
};

} // namespace motes
