#pragma once

#include "kernels/math/shape.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <glm/common.hpp>
#include <optional>
#include <string_view>

namespace motes::forces {

/// A grid position, which is also the world position of the cell's center. The coordinates cannot overflow even if a
/// marble rolls on every tick up to `max_tick`.
using Cell = glm::vec<2, std::int64_t>;

inline Cell get_cell_at(Vec2 point) {
    return {round_to_cell(point.x), round_to_cell(point.y)};
}

/// A rectangle of cells. Both corners are inclusive.
struct CellBounds {
    Cell first{0};
    Cell last{0};

    bool contains(Cell cell) const {
        return cell.x >= first.x && cell.x <= last.x && cell.y >= first.y && cell.y <= last.y;
    }
    Cell clamp_cell(Cell cell) const { return glm::clamp(cell, first, last); }
    CellBounds operator+(Cell offset) const { return {first + offset, last + offset}; }
    Cell get_size() const { return last - first + Cell(1); }
    double get_area() const { return static_cast<double>(get_size().x) * static_cast<double>(get_size().y); }
};

inline constexpr CellBounds all_cells{{INT64_MIN / 4, INT64_MIN / 4}, {INT64_MAX / 4, INT64_MAX / 4}};

/// Grows `bounds` to the smallest bounds that also contain `cell`.
inline void expand_bounds(std::optional<CellBounds>& bounds, Cell cell) {
    bounds = bounds ? CellBounds{glm::min(bounds->first, cell), glm::max(bounds->last, cell)} : CellBounds{cell, cell};
}

/// The directions are in clockwise order.
enum class Direction : std::uint8_t { left, up, right, down, none };

inline constexpr std::array directions{Direction::left, Direction::up, Direction::right, Direction::down};
inline constexpr std::array<std::string_view, 5> direction_names{"left", "up", "right", "down", "none"};

constexpr Direction rotate_direction(Direction direction, int quarter_turn_count) {
    return direction == Direction::none ? direction
                                        : directions[(static_cast<int>(direction) + quarter_turn_count) % 4];
}

constexpr Direction get_opposite(Direction direction) {
    return rotate_direction(direction, 2);
}

/// Returns the bit that represents `direction` in a direction mask.
constexpr std::uint8_t get_direction_bit(Direction direction) {
    return static_cast<std::uint8_t>(1U << static_cast<unsigned>(direction));
}

inline constexpr std::array<Cell, 5> direction_offsets{{{-1, 0}, {0, -1}, {1, 0}, {0, 1}, {0, 0}}};

constexpr Cell get_offset(Direction direction) {
    return direction_offsets[static_cast<std::size_t>(direction)];
}

constexpr Cell operator+(Cell cell, Direction direction) {
    return cell + get_offset(direction);
}

// Saves store the numeric values of `PieceType`, `Weight` and `Direction`, so their order is fixed.
enum class PieceType : std::uint8_t { arrow, box, marble, spring };
enum class Weight : std::uint8_t { light, heavy, elastic };

struct Piece {
    PieceType type = PieceType::box;
    Weight weight = Weight::light;
    Direction direction = Direction::none; ///< The direction of an arrow, or the heading of a marble.

    bool is_rolling() const { return type == PieceType::marble && direction != Direction::none; }
    bool operator==(const Piece&) const = default;
};

struct PlacedPiece {
    Cell cell{0};
    Piece piece;
};

struct Glyph {
    std::string_view text;
    Piece piece;
};

inline constexpr std::array<Glyph, 17> glyphs{{
    {"□", {PieceType::box, Weight::light}},
    {"■", {PieceType::box, Weight::heavy}},
    {"▣", {PieceType::box, Weight::elastic}},
    {"○", {PieceType::marble, Weight::light}},
    {"●", {PieceType::marble, Weight::heavy}},
    {"◉", {PieceType::marble, Weight::elastic}},
    {"◇", {PieceType::spring, Weight::light}},
    {"◆", {PieceType::spring, Weight::heavy}},
    {"◈", {PieceType::spring, Weight::elastic}},
    {"←", {PieceType::arrow, Weight::light, Direction::left}},
    {"↑", {PieceType::arrow, Weight::light, Direction::up}},
    {"→", {PieceType::arrow, Weight::light, Direction::right}},
    {"↓", {PieceType::arrow, Weight::light, Direction::down}},
    {"⇐", {PieceType::arrow, Weight::heavy, Direction::left}},
    {"⇑", {PieceType::arrow, Weight::heavy, Direction::up}},
    {"⇒", {PieceType::arrow, Weight::heavy, Direction::right}},
    {"⇓", {PieceType::arrow, Weight::heavy, Direction::down}},
}};

constexpr std::string_view get_glyph(Piece piece) {
    const int weight = static_cast<int>(piece.weight);
    return glyphs[piece.type == PieceType::arrow ? 9 + 4 * weight + static_cast<int>(piece.direction)
                                                 : 3 * (static_cast<int>(piece.type) - 1) + weight]
        .text;
}

} // namespace motes::forces
