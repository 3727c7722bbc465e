#pragma once

#include "gui/input/keyboard.hpp"
#include "gui/session.hpp"

namespace motes {

/// Binds keys to the commands of the session's components.
class ShortcutTable {
public:
    ShortcutTable(Session& session, Window& window);

    void handle_key(const KeyPress& press);

    /// Returns the rows of the help overlay, including the engine's shortcuts.
    HelpRows list_controls() const;

private:
    struct Shortcut {
        SDL_Keycode key;
        const char* help;
        std::function<void()> handler;
        bool allows_repeat = false;
        bool needs_control = false;
    };

    Session& session_;
    std::vector<Shortcut> shortcuts_;
};

} // namespace motes
