#include "gui/input/keyboard.hpp"

#include <string_view>
#include <utility>

namespace motes {
namespace {

constexpr std::string_view shortcut_symbols = "123456789.,-=+[]";

/// "+" and "=" are one key on the US layout, but separate keys on other layouts.
SDL_Keycode normalize_key(SDL_Keycode key) {
    return key == SDLK_PLUS ? SDLK_EQUALS : key;
}

SDL_Keycode get_us_key(SDL_Scancode scancode) {
    if (scancode >= SDL_SCANCODE_A && scancode <= SDL_SCANCODE_Z) {
        return SDLK_a + (scancode - SDL_SCANCODE_A);
    }
    if (scancode >= SDL_SCANCODE_1 && scancode <= SDL_SCANCODE_9) {
        return SDLK_1 + (scancode - SDL_SCANCODE_1);
    }
    switch (scancode) {
    case SDL_SCANCODE_MINUS: return SDLK_MINUS;
    case SDL_SCANCODE_EQUALS: return SDLK_EQUALS;
    case SDL_SCANCODE_LEFTBRACKET: return SDLK_LEFTBRACKET;
    case SDL_SCANCODE_RIGHTBRACKET: return SDLK_RIGHTBRACKET;
    case SDL_SCANCODE_COMMA: return SDLK_COMMA;
    case SDL_SCANCODE_PERIOD: return SDLK_PERIOD;
    default: return SDLK_UNKNOWN;
    }
}

SDL_Keycode translate_keypad_key(const SDL_Keysym& keysym) {
    const bool has_num_lock = (keysym.mod & KMOD_NUM) != 0;
    switch (keysym.sym) {
    case SDLK_KP_MINUS: return SDLK_MINUS;
    case SDLK_KP_PLUS: return SDLK_EQUALS;
    case SDLK_KP_ENTER: return SDLK_RETURN;
    case SDLK_KP_PERIOD: return has_num_lock ? SDLK_PERIOD : SDLK_DELETE;
    case SDLK_KP_7: return has_num_lock ? SDLK_7 : SDLK_HOME;
    default: return keysym.sym >= SDLK_KP_1 && keysym.sym <= SDLK_KP_9 ? SDLK_1 + (keysym.sym - SDLK_KP_1) : keysym.sym;
    }
}

bool is_letter(SDL_Keycode key) {
    return key >= SDLK_a && key <= SDLK_z;
}

} // namespace

std::optional<KeyPress> Keyboard::translate_event(const SDL_Event& event) {
    std::optional<KeyPress> press = std::exchange(pending_key_, std::nullopt);
    if (event.type == SDL_KEYDOWN) {
        press = translate_key(event.key);
    } else if (const std::string_view text = event.text.text;
               press && text.size() == 1 && shortcut_symbols.contains(text)) {
        press->key = normalize_key(text.front());
    }
    return press && press->key != SDLK_UNKNOWN ? press : std::nullopt;
}

std::optional<KeyPress> Keyboard::translate_key(const SDL_KeyboardEvent& event) {
    const SDL_Keysym& keysym = event.keysym;
    if ((keysym.mod & (KMOD_LALT | KMOD_GUI)) != 0) {
        return std::nullopt;
    }
    KeyPress press{translate_keypad_key(keysym), (keysym.mod & KMOD_CTRL) != 0, (keysym.mod & KMOD_SHIFT) != 0,
                   event.repeat != 0};
    const SDL_Keycode us_key = get_us_key(keysym.scancode);
    const bool has_alt_graph = (keysym.mod & (KMOD_RALT | KMOD_MODE)) != 0;
    const bool is_symbol = keysym.sym > SDLK_SPACE && keysym.sym < SDLK_DELETE && !is_letter(keysym.sym);
    // Non-ASCII keys include Cyrillic letters, accented letters and dead keys.
    const bool is_non_ascii =
        keysym.sym == SDLK_UNKNOWN || (keysym.sym > SDLK_DELETE && (keysym.sym & SDLK_SCANCODE_MASK) == 0);
    const bool is_digit_row = us_key >= SDLK_1 && us_key <= SDLK_9;
    if (!press.has_control && (is_symbol || (is_non_ascii && (has_alt_graph || is_digit_row)))) {
        press.key = has_alt_graph || is_letter(us_key) ? SDLK_UNKNOWN : us_key;
        pending_key_ = press;
        return std::nullopt;
    }
    if (is_non_ascii ||
        (is_symbol && !shortcut_symbols.contains(static_cast<char>(keysym.sym)) && !is_letter(us_key))) {
        press.key = us_key;
    }
    press.key = normalize_key(press.key);
    return press;
}

} // namespace motes
