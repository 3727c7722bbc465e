#include "gui/window.hpp"

#include "base/assets.hpp"
#include "base/error.hpp"
#include "base/format.hpp"
#include "base/signals.hpp"
#include "graphics/codecs/codecs.hpp"
#include "gui/display_connection.hpp"
#include "gui/theme.hpp"

#include <algorithm>
#include <cmath>
#include <csignal>
#include <epoxy/gl.h>
#include <imgui.h>
#include <imgui_internal.h>
#include <stdexcept>
#include <unistd.h>

#include <backends/imgui_impl_opengl3.h>
#if __has_include(<backends/imgui_impl_sdl2.h>)
#include <backends/imgui_impl_sdl2.h>
#else
#include <backends/imgui_impl_sdl.h>
#endif

namespace motes {
namespace {

constexpr Size default_window_size{1600, 900};
constexpr Size min_window_size{640, 400};
constexpr int title_bar_height = 48;

/// SDL 2 sends the clipboard as one X11 request, and a request of 16 MiB is a fatal error.
constexpr std::size_t max_clipboard_bytes = std::size_t{15} << 20U;

void set_icon(SDL_Window* window) {
    Image image = decode_image(get_assets().at("assets/motes.png"))->to_image();
    const auto [width, height] = image.size;
    if (SDL_Surface* icon = SDL_CreateRGBSurfaceWithFormatFrom(image.pixels.data(), width, height, 32, 4 * width,
                                                               SDL_PIXELFORMAT_ABGR8888)) {
        SDL_SetWindowIcon(window, icon);
        SDL_FreeSurface(icon);
    }
}

/// Returns the UI scale for desktops that do not scale windows, as a multiple of 0.25.
double compute_display_scale(int display_index) {
    SDL_Rect bounds{};
    if (SDL_GetDisplayBounds(display_index, &bounds) != 0) {
        return 1;
    }
    // SDL documents the DPI as unreliable, so the scale is clamped to a range derived from the display size.
    float dpi = 0;
    const double reported_scale = SDL_GetDisplayDPI(display_index, nullptr, &dpi, nullptr) == 0 ? dpi / 96.0 + 0.1 : 1;
    const double min_side = std::min(bounds.w, bounds.h);
    return std::max(1.0, std::floor(4 * std::clamp(reported_scale, min_side / 1200, min_side / 800)) / 4);
}

} // namespace

Window::VideoSubsystem::VideoSubsystem() {
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    const bool has_desktop = SDL_getenv("DISPLAY") != nullptr || SDL_getenv("WAYLAND_DISPLAY") != nullptr;
    const bool is_initialized = has_desktop && SDL_Init(SDL_INIT_VIDEO) == 0;
    const std::string_view driver = is_initialized ? SDL_GetCurrentVideoDriver() : "";
    if (!is_initialized || driver == "offscreen" || driver == "dummy") {
        SDL_Quit();
        throw std::runtime_error(
            "there is no display to open a window on; set DISPLAY, or use `motes run SCENE --video FILE`");
    }
    // SDL turns SIGINT and SIGTERM into SDL_QUIT.
    install_termination_handler([](int) { kill(getpid(), SIGTERM); });
    watch_display_connection();
}

Window::Window() {
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);
    SDL_Rect usable_bounds{0, 0, default_window_size.width, default_window_size.height};
    SDL_GetDisplayUsableBounds(0, &usable_bounds);
    const Vec2 requested_size = default_window_size.to_vec2() * compute_display_scale(0);
    window_.reset(SDL_CreateWindow("Motes", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                   std::min(usable_bounds.w, static_cast<int>(requested_size.x)),
                                   std::min(usable_bounds.h - title_bar_height, static_cast<int>(requested_size.y)),
                                   SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI));
    context_.reset(window_ == nullptr ? nullptr : SDL_GL_CreateContext(window_.get()));
    if (context_ == nullptr) {
        throw std::runtime_error(
            format_text("the window needs OpenGL 3.3 ({}); install a graphics driver, or Mesa's software one "
                        "(on Debian: libgl1-mesa-dri)",
                        SDL_GetError()));
    }
    set_icon(window_.get());
    SDL_SetWindowMinimumSize(window_.get(), min_window_size.width, min_window_size.height);
    SDL_GL_SetSwapInterval(1);

    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui_ImplSDL2_InitForOpenGL(window_.get(), context_.get());
    ImGui_ImplOpenGL3_Init("#version 330 core");
}

Window::~Window() {
    exit_if_display_is_lost();
    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplSDL2_Shutdown();
    ImGui::DestroyContext();
}

void Window::wake_event_loop() {
    SDL_Event event{};
    event.type = SDL_USEREVENT;
    call_if_display_is_connected([&] { SDL_PushEvent(&event); });
}

std::string Window::get_clipboard() {
    const std::unique_ptr<char, void (*)(void*)> text(SDL_GetClipboardText(), SDL_free);
    // SDL 2 does not implement X11's incremental transfer, which programs use for more than about 1 MB.
    if (*text == '\0') {
        throw InputError("the clipboard has no text, or more than can be pasted (about 1 MB); save a larger board as a "
                         ".txt file, and open that");
    }
    return text.get();
}

void Window::set_clipboard(const std::string& text) {
    if (text.size() > max_clipboard_bytes) {
        throw InputError(
            format_text("the text has {} MiB, and the clipboard holds at most {}; select a part, or use Save text",
                        text.size() >> 20U, max_clipboard_bytes >> 20U));
    }
    if (SDL_SetClipboardText(text.c_str()) != 0) {
        throw std::runtime_error(std::string("cannot use the clipboard: ") + SDL_GetError());
    }
}

bool Window::close_popups() {
    const bool is_open = ImGui::IsPopupOpen(nullptr, ImGuiPopupFlags_AnyPopup);
    ImGui::ClosePopupsOverWindow(nullptr, false);
    return is_open;
}

void Window::forward_to_imgui(const SDL_Event& event) {
    ImGui_ImplSDL2_ProcessEvent(&event);
}

void Window::begin_frame(double text_scale) {
    update_ui_scale(text_scale);
    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplSDL2_NewFrame();
#if IMGUI_VERSION_NUM < 18700
    // ImGui before 1.87 reads the global mouse position, which is stale after the cursor is warped.
    if (int x = 0, y = 0; SDL_GetMouseFocus() == window_.get()) {
        SDL_GetMouseState(&x, &y);
        ImGui::GetIO().MousePos = {static_cast<float>(x), static_cast<float>(y)};
    }
#endif
    ImGui::NewFrame();
}

void Window::end_frame() {
    ImGui::Render();
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
    SDL_GL_SwapWindow(window_.get());
    glClearColor(panel_color.x, panel_color.y, panel_color.z, 1);
    glClear(GL_COLOR_BUFFER_BIT); // The clear draws the panel background; software blending costs far more.
}

Size Window::get_size() const {
    Size size;
    SDL_GL_GetDrawableSize(window_.get(), &size.width, &size.height);
    return size;
}

double Window::get_pixels_per_point() const {
    int width_points = 0;
    SDL_GetWindowSize(window_.get(), &width_points, nullptr);
    return width_points > 0 ? static_cast<double>(get_size().width) / width_points : 1;
}

void Window::set_title(const std::string& title) {
    if (title != SDL_GetWindowTitle(window_.get())) {
        SDL_SetWindowTitle(window_.get(), title.c_str());
    }
}

void Window::toggle_full_screen() {
    const bool is_full_screen = (SDL_GetWindowFlags(window_.get()) & SDL_WINDOW_FULLSCREEN_DESKTOP) != 0;
    SDL_SetWindowFullscreen(window_.get(), is_full_screen ? 0 : SDL_WINDOW_FULLSCREEN_DESKTOP);
}

void Window::update_ui_scale(double text_scale) {
    if (const int display_index = std::max(0, SDL_GetWindowDisplayIndex(window_.get()));
        display_index != display_index_) {
        display_index_ = display_index;
        display_scale_ = get_pixels_per_point() > 1 ? 1 : compute_display_scale(display_index);
    }
    // The scale is capped, so that the view and the text size control stay visible at any text size.
    const Vec2 size_ratio = get_size().to_vec2() / get_pixels_per_point() / min_window_size.to_vec2();
    const double max_scale = std::max(1.0, std::floor(10 * std::min(size_ratio.x, size_ratio.y)) / 10);
    const Vec2 scales(std::min(display_scale_ * text_scale, max_scale), std::round(4 * get_pixels_per_point()) / 4);
    if (scales == theme_scales_) {
        return;
    }
    apply_theme(static_cast<float>(scales.x), static_cast<float>(scales.y));
#if IMGUI_VERSION_NUM < 19200
    if (theme_scales_.x > 0) {
        ImGui_ImplOpenGL3_DestroyFontsTexture();
        ImGui_ImplOpenGL3_CreateFontsTexture();
    }
#endif
    theme_scales_ = scales;
}

} // namespace motes
