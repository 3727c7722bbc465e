#pragma once

#include <SDL_events.h>
#include <optional>

namespace motes {

struct KeyPress {
    SDL_Keycode key; ///< The US-layout keycode, as in the shortcut table.
    bool has_control;
    bool has_shift;
    bool is_repeat;
};

/// Translates events from any keyboard layout, and from the keypad, to shortcut keys. A key maps to the character that
/// it types if that is a shortcut, and otherwise to the US key in its position.
class Keyboard {
public:
    /// `event` must be an SDL_KEYDOWN or SDL_TEXTINPUT event.
    std::optional<KeyPress> translate_event(const SDL_Event& event);

private:
    std::optional<KeyPress> translate_key(const SDL_KeyboardEvent& event);

    /// A pressed symbol key, whose character is known only from the following text event.
    std::optional<KeyPress> pending_key_;
};

} // namespace motes
