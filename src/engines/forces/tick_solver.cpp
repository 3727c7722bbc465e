#include "engines/forces/tick_solver.hpp"

#include <bit>

namespace motes::forces {
namespace {

bool is_body(const Board& board, PieceId id) {
    if (id == invalid_piece_id) {
        return false;
    }
    const Piece piece = board[id].piece;
    return piece.type == PieceType::arrow ? piece.weight == Weight::light && !board.is_firing(id)
                                          : piece.type != PieceType::spring;
}

bool has_heading(Piece piece, Direction direction) {
    return piece.type == PieceType::marble && piece.direction == direction;
}

/// Step 4: returns the direction that a body attempts, or `none` if its orders conflict.
Direction choose_attempt(Piece piece, std::uint8_t order_mask) {
    if (!std::has_single_bit(order_mask) && piece.type == PieceType::marble) {
        order_mask &= static_cast<std::uint8_t>(~get_direction_bit(piece.direction));
    }
    return std::has_single_bit(order_mask) ? directions[std::countr_zero(order_mask)] : Direction::none;
}

} // namespace

void TickSolver::plan_moves(const Board& board) {
    for (const PieceId id : touched_ids_) {
        piece_states_[id] = {};
    }
    piece_states_.resize(std::max(piece_states_.size(), board.get_id_limit()));
    touched_ids_.clear();
    pushes_.clear();
    fired_arrows_.clear();

    find_first_wave(board);
    for (std::size_t traced_count = 0; traced_count < pushes_.size(); emit_next_wave(board)) {
        for (; traced_count < pushes_.size(); ++traced_count) {
            trace_push(board, pushes_[traced_count]);
        }
    }
    for (const PieceId id : touched_ids_) {
        piece_states_[id].attempt = choose_attempt(board[id].piece, piece_states_[id].order_mask);
    }
}

void TickSolver::apply_moves(Board& board) {
    clear_last_tick();
    find_conflicts(board);
    // Each chain of moves starts at an empty cell and follows `follower_id`, so swaps and cycles never move.
    for (const PieceId head_id : touched_ids_) {
        for (PieceId id = piece_states_[head_id].is_chain_head ? head_id : invalid_piece_id;
             id != invalid_piece_id && !piece_states_[id].is_blocked; id = piece_states_[id].follower_id) {
            board.move_piece(id, piece_states_[id].attempt);
            piece_states_[id].has_moved = true;
            moves_.push_back({id, piece_states_[id].attempt});
        }
    }
    for (const PieceId id : touched_ids_) {
        if (const PieceState& state = piece_states_[id]; board[id].piece.type == PieceType::marble) {
            const Direction heading = state.has_moved ? state.attempt : get_opposite(state.attempt);
            board.set_heading(id, state.is_stopped ? Direction::none : heading);
        }
    }
    for (const PieceId arrow : fired_arrows_) {
        removed_arrows_.push_back(board[arrow]);
        board.remove_piece(arrow);
    }
    board.prune_active_list();
}

void TickSolver::clear_last_tick() {
    moves_.clear();
    removed_arrows_.clear();
}

TickSolver::PieceState& TickSolver::touch_piece(PieceId id) {
    if (!std::exchange(piece_states_[id].is_touched, true)) {
        touched_ids_.push_back(id);
    }
    return piece_states_[id];
}

// The last lookup is cached, because most pieces query the same neighbor in every step.
PieceId TickSolver::find_neighbor(const Board& board, PieceId id, Direction direction) {
    PieceState& state = touch_piece(id);
    if (std::exchange(state.cached_direction, direction) != direction) {
        state.cached_neighbor = board.find_piece(board[id].cell + direction);
    }
    return state.cached_neighbor;
}

// Step 1. Each source scans only up to the next marble with the same heading, which scans the rest of the line.
void TickSolver::find_first_wave(const Board& board) {
    for (const PieceId source : board.get_active_pieces()) {
        const auto& [cell, piece] = board[source];
        PieceId next_id =
            piece.direction == Direction::none ? invalid_piece_id : find_neighbor(board, source, piece.direction);
        if (piece.type == PieceType::arrow && next_id != invalid_piece_id) {
            pushes_.push_back({cell + piece.direction, piece.direction, 1, next_id});
            if (piece.weight == Weight::light) {
                fired_arrows_.push_back(source);
                touch_piece(next_id).is_stopped |= has_heading(board[next_id].piece, get_opposite(piece.direction));
            }
        }
        for (; is_body(board, next_id); next_id = find_neighbor(board, next_id, piece.direction)) {
            if (has_heading(board[next_id].piece, piece.direction)) {
                touch_piece(next_id).is_push_omitted = true;
                break;
            }
        }
    }
    for (const PieceId source : board.get_active_pieces()) {
        if (const auto& [cell, piece] = board[source]; piece.is_rolling() && !touch_piece(source).is_push_omitted) {
            pushes_.emplace_back(cell, piece.direction, 0, source); // A temporary would stall store forwarding.
        }
    }
}

// Step 2.
void TickSolver::trace_push(const Board& board, Push& push) {
    line_.clear();
    std::int32_t bias = push.bias;
    std::size_t cut = 0;
    std::size_t elastic_run_start = 0;
    PieceId id = push.first_id;
    for (; is_body(board, id); id = find_neighbor(board, id, push.direction)) {
        const Piece piece = board[id].piece;
        const std::size_t index = line_.size();
        line_.push_back(id);
        if (const bool is_aligned = has_heading(piece, push.direction); is_aligned || piece.weight != Weight::elastic) {
            ++bias;
            cut = is_aligned || piece.weight == Weight::light ? cut : index;
            elastic_run_start = index + 1;
        } else if (bias == 0) {
            cut = index;
        } else if (--bias == 0) {
            cut = elastic_run_start;
        }
    }
    push.line_length = static_cast<std::int32_t>(line_.size());
    push.final_bias = bias;
    push.orders_move = id == invalid_piece_id && !line_.empty();
    if (push.orders_move) {
        for (const PieceId body : std::span(line_).subspan(cut)) {
            touch_piece(body).order_mask |= get_direction_bit(push.direction);
        }
    } else if (id != invalid_piece_id && board[id].piece.type == PieceType::spring) {
        hit_spring(board, id, push);
    }
}

// Step 3.
void TickSolver::hit_spring(const Board& board, PieceId spring, const Push& push) {
    const Weight weight = board[spring].piece.weight;
    const std::int32_t bias = push.final_bias - (weight == Weight::elastic ? 1 : 0);
    const bool emits_all_directions = weight == Weight::light || (weight == Weight::elastic && bias > 0);
    for (const Direction direction : directions) {
        if (bias >= 0 && (emits_all_directions || direction == push.direction)) {
            pending_emissions_.push_back({spring, direction, bias});
        }
    }
}

void TickSolver::emit_next_wave(const Board& board) {
    std::ranges::sort(pending_emissions_, std::greater(), &Emission::bias);
    for (const auto& [spring, direction, bias] : pending_emissions_) {
        if (std::uint8_t& emitted_mask = touch_piece(spring).emitted_mask;
            (emitted_mask & get_direction_bit(direction)) == 0) {
            emitted_mask |= get_direction_bit(direction);
            pushes_.push_back(
                {board[spring].cell + direction, direction, bias, find_neighbor(board, spring, direction)});
        }
    }
    pending_emissions_.clear();
}

// The first half of step 5. Only moves in different directions can conflict, so each move checks only the later
// directions that occur in `attempt_mask`.
void TickSolver::find_conflicts(const Board& board) {
    std::uint8_t attempt_mask = 0;
    for (const PieceId id : touched_ids_) {
        attempt_mask |= get_direction_bit(piece_states_[id].attempt);
    }
    for (const PieceId id : touched_ids_) {
        PieceState& mover = piece_states_[id];
        if (mover.attempt == Direction::none) {
            continue;
        }
        const Cell target = board[id].cell + mover.attempt;
        for (const Direction other : std::span(directions).subspan(static_cast<std::size_t>(mover.attempt) + 1)) {
            const PieceId conflicting_piece = (attempt_mask & get_direction_bit(other)) != 0
                                                  ? board.find_piece(target + get_opposite(other))
                                                  : invalid_piece_id;
            if (conflicting_piece != invalid_piece_id && piece_states_[conflicting_piece].attempt == other) {
                mover.is_blocked = piece_states_[conflicting_piece].is_blocked = true;
            }
        }
        if (const PieceId occupant = find_neighbor(board, id, mover.attempt); occupant == invalid_piece_id) {
            mover.is_chain_head = true;
        } else if (piece_states_[occupant].is_touched) {
            piece_states_[occupant].follower_id = id;
        }
    }
}

} // namespace motes::forces
