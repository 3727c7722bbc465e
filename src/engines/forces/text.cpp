#include "engines/forces/text.hpp"

#include "base/error.hpp"
#include "base/format.hpp"

#include <utf8cpp/utf8.h>

namespace motes::forces {
namespace {

// Text copied from a web page can contain no-break spaces, a byte order mark and variation selectors.
constexpr std::u32string_view space_characters = U" \u00a0\u2007\u202f";
constexpr std::u32string_view ignored_characters = U"\ufeff\ufe0e\ufe0f";

[[noreturn]] void throw_parse_error(Cell cursor, const std::string& message) {
    throw InputError(format_text("line {}, column {}: {}", cursor.y + 1, cursor.x + 1, message));
}

} // namespace

void parse_board_text(std::string_view text, Cell origin, const std::function<void(const PlacedPiece&)>& on_piece) {
    const char* const valid_end = utf8::find_invalid(text.begin(), text.end());
    Cell cursor(0);
    char32_t previous = 0;
    for (const char* next = text.begin(); next != valid_end;) {
        const char* const start = next;
        const auto character = static_cast<char32_t>(utf8::unchecked::next(next));
        if (character == '\r' || character == '\n') {
            cursor = {0, cursor.y + (character == '\n' && previous == '\r' ? 0 : 1)};
        } else if (space_characters.contains(character)) {
            ++cursor.x;
        } else if (const auto* glyph = std::ranges::find(glyphs, std::string_view(start, next), &Glyph::text);
                   glyph != glyphs.end()) {
            on_piece({origin + cursor, glyph->piece});
            ++cursor.x;
        } else if (character == '\t') {
            throw_parse_error(cursor, "a tab (U+0009) has no fixed width in cells; use spaces");
        } else if (!ignored_characters.contains(character)) {
            throw_parse_error(cursor, format_text("{} (U+{:04X}) is not a piece", quote_text({start, next}),
                                                  static_cast<unsigned>(character)));
        }
        previous = character;
    }
    if (valid_end != text.end()) {
        throw_parse_error(cursor, format_text("this is not UTF-8 (byte 0x{:02X}); save the board as UTF-8",
                                              static_cast<unsigned char>(*valid_end)));
    }
}

std::string format_board_text(std::span<const PlacedPiece> pieces, Cell origin) {
    std::string text;
    Cell cursor = origin;
    for (const auto& [cell, piece] : pieces) {
        text.append(cell.y - cursor.y, '\n');
        text.append(cell.x - (cell.y == cursor.y ? cursor.x : origin.x), ' ');
        text += get_glyph(piece);
        cursor = cell + Direction::right;
    }
    return pieces.empty() ? text : text + '\n';
}

std::string format_csv(std::span<const PlacedPiece> pieces) {
    std::string text = "x,y,glyph,heading\n";
    for (const auto& [cell, piece] : pieces) {
        const std::string_view heading =
            piece.is_rolling() ? direction_names[static_cast<std::size_t>(piece.direction)] : "";
        std::format_to(std::back_inserter(text), "{},{},{},{}\n", cell.x, cell.y, get_glyph(piece), heading);
    }
    return text;
}

} // namespace motes::forces
