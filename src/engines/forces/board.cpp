#include "engines/forces/board.hpp"

namespace motes::forces {

void Board::prune_active_list() {
    std::erase_if(active_ids_, [&](PieceId id) {
        slots_[id].is_listed = (*this)[id].piece.is_rolling() || is_firing(id);
        return !slots_[id].is_listed;
    });
}

void Board::insert_piece(const PlacedPiece& placed) {
    if (const PieceId existing_id = find_piece(placed.cell); existing_id != invalid_piece_id) {
        remove_piece(existing_id);
    }
    if (free_ids_.empty()) {
        free_ids_.push_back(static_cast<PieceId>(slots_.size()));
        slots_.emplace_back();
    }
    const PieceId id = free_ids_.back();
    free_ids_.pop_back();
    slots_[id].placed = placed;
    slots_[id].is_used = true;
    rolling_count_ += placed.piece.is_rolling() ? 1 : 0;
    add_to_index(id);
}

void Board::remove_piece(PieceId id) {
    remove_from_index(id);
    rolling_count_ -= (*this)[id].piece.is_rolling() ? 1 : 0;
    slots_[id].is_used = false;
    slots_[id].placed.piece = {}; // The active list can still hold `id`.
    free_ids_.push_back(id);
}

void Board::clear_block(const CellBounds& block) {
    for (const PieceId id : find_pieces_in(block)) {
        remove_piece(id);
    }
}

void Board::set_heading(PieceId marble_id, Direction heading) {
    Piece& piece = slots_[marble_id].placed.piece;
    rolling_count_ -= piece.is_rolling() ? 1 : 0;
    piece.direction = heading;
    if (piece.is_rolling()) {
        ++rolling_count_;
        activate_piece(marble_id);
    }
}

void Board::move_piece(PieceId id, Direction direction) {
    remove_from_index(id);
    slots_[id].placed.cell = (*this)[id].cell + direction;
    add_to_index(id);
}

std::vector<PieceId> Board::find_pieces_in(const CellBounds& block) const {
    std::vector<PieceId> result;
    // One hash lookup costs about as much as scanning this many slots.
    constexpr double lookup_cost = 8;
    if (block.get_area() * lookup_cost > static_cast<double>(slots_.size())) {
        for (PieceId id = 0; id < std::ssize(slots_); ++id) {
            if (slots_[id].is_used && block.contains((*this)[id].cell)) {
                result.push_back(id);
            }
        }
        return result;
    }
    for (std::int64_t y = block.first.y; y <= block.last.y; ++y) {
        for (std::int64_t x = block.first.x; x <= block.last.x; ++x) {
            if (const PieceId id = find_piece({x, y}); id != invalid_piece_id) {
                result.push_back(id);
            }
        }
    }
    return result;
}

std::vector<PlacedPiece> Board::get_pieces(const CellBounds& block) const {
    std::vector<PlacedPiece> result;
    for (const PieceId id : find_pieces_in(block)) {
        result.push_back((*this)[id]);
    }
    std::ranges::sort(result, {}, [](const PlacedPiece& placed) { return std::pair(placed.cell.y, placed.cell.x); });
    return result;
}

std::optional<CellBounds> Board::get_extent() const {
    std::optional<CellBounds> block;
    for (const PieceId id : find_pieces_in(all_cells)) {
        expand_bounds(block, (*this)[id].cell);
    }
    return block;
}

void Board::add_to_index(PieceId id) {
    const auto& [cell, piece] = (*this)[id];
    ids_.insert(id);
    if (piece.type == PieceType::arrow) {
        arrow_directions_[cell + piece.direction] |= get_direction_bit(piece.direction);
    }
    if (piece.direction != Direction::none) {
        activate_piece(id);
    }
    if (const auto arrow_mask = arrow_directions_.find(cell); arrow_mask != arrow_directions_.end()) {
        for (const Direction direction : directions) {
            if ((arrow_mask->second & get_direction_bit(direction)) != 0) {
                activate_piece(find_piece(cell + get_opposite(direction)));
            }
        }
    }
}

void Board::remove_from_index(PieceId id) {
    const auto& [cell, piece] = (*this)[id];
    ids_.erase(id);
    if (piece.type == PieceType::arrow) {
        std::uint8_t& arrow_mask = arrow_directions_[cell + piece.direction];
        arrow_mask ^= get_direction_bit(piece.direction);
        if (arrow_mask == 0) {
            arrow_directions_.erase(cell + piece.direction);
        }
    }
}

void Board::activate_piece(PieceId id) {
    if (!std::exchange(slots_[id].is_listed, true)) {
        active_ids_.push_back(id);
    }
}

} // namespace motes::forces
