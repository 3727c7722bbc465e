#pragma once

#include "graphics/camera.hpp"

#include <SDL.h>
#include <memory>
#include <string>

namespace motes {

/// The SDL window, with its OpenGL and Dear ImGui contexts.
class Window {
public:
    /// Throws if there is no display or no OpenGL 3.3. The message includes the remedy.
    Window();
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;
    ~Window();

    /// Interrupts a wait for events. Any thread may call it.
    static void wake_event_loop();

    /// Both functions throw InputError for text that the desktop cannot transfer.
    static std::string get_clipboard();
    static void set_clipboard(const std::string& text);

    /// Closes any open menu or drop-down, and returns whether there was one.
    static bool close_popups();

    static void forward_to_imgui(const SDL_Event& event);
    void begin_frame(double text_scale);
    void end_frame();

    /// Returns the drawable size in pixels.
    Size get_size() const;

    /// SDL mouse positions and ImGui coordinates are in points, which are larger than pixels on some desktops.
    double get_pixels_per_point() const;

    void set_title(const std::string& title);
    void toggle_full_screen();
    void hide() { SDL_HideWindow(window_.get()); }

private:
    struct VideoSubsystem {
        VideoSubsystem();
        VideoSubsystem(const VideoSubsystem&) = delete;
        VideoSubsystem& operator=(const VideoSubsystem&) = delete;
        ~VideoSubsystem() { SDL_Quit(); }
    };

    void update_ui_scale(double text_scale);

    VideoSubsystem video_;
    std::unique_ptr<SDL_Window, void (*)(SDL_Window*)> window_{nullptr, SDL_DestroyWindow};
    std::unique_ptr<void, void (*)(void*)> context_{nullptr, SDL_GL_DeleteContext};
    int display_index_ = -1;
    double display_scale_ = 1;
    Vec2 theme_scales_{0.0}; ///< The scale (x) and density (y) of the current theme.
};

} // namespace motes
