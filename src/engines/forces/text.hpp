#pragma once

#include "engines/forces/piece.hpp"

#include <functional>
#include <span>
#include <string>

namespace motes::forces {

/// Calls `on_piece` for each piece in typed or copied board text. The text starts at `origin`. Throws InputError,
/// with the line and column, for an invalid character.
void parse_board_text(std::string_view text, Cell origin, const std::function<void(const PlacedPiece&)>& on_piece);

/// `pieces` must be in row-major order, with no piece above or left of `origin`.
std::string format_board_text(std::span<const PlacedPiece> pieces, Cell origin);

std::string format_csv(std::span<const PlacedPiece> pieces);

} // namespace motes::forces
