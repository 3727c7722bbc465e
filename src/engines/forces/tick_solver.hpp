#pragma once

#include "engines/forces/board.hpp"

namespace motes::forces {

/// Computes and applies one tick of a board. The step numbers refer to the rules in docs/forces.md.
class TickSolver {
public:
    struct Push {
        Cell start;
        Direction direction;
        std::int32_t bias;
        PieceId first_id; ///< The piece in the `start` cell.

        // `trace_push` sets the remaining members.
        std::int32_t line_length = 0;
        std::int32_t final_bias = 0;
        bool orders_move = false;
    };

    struct Move {
        PieceId id;
        Direction direction;
    };

    /// Runs steps 1 to 4, which do not change `board`.
    void plan_moves(const Board& board);

    /// Runs steps 5 and 6. `board` must be the one that was last passed to `plan_moves`.
    void apply_moves(Board& board);

    const std::vector<Push>& get_pushes() const { return pushes_; }

    // These functions return the results of the last `apply_moves`.
    const std::vector<Move>& get_moves() const { return moves_; }
    const std::vector<PlacedPiece>& get_removed_arrows() const { return removed_arrows_; }

    /// Clears the moves and the removed arrows. Call it after an edit, which invalidates them.
    void clear_last_tick();

private:
    /// The state of one piece during one tick.
    struct PieceState {
        std::uint8_t order_mask = 0;
        std::uint8_t emitted_mask = 0; ///< The directions in which a spring has pushed.
        Direction attempt = Direction::none;
        bool is_touched = false;
        bool is_push_omitted = false;
        bool is_stopped = false; ///< A light arrow stops the marble head on.
        bool is_blocked = false;
        bool is_chain_head = false; ///< The target cell of `attempt` is empty.
        bool has_moved = false;
        Direction cached_direction = Direction::none;
        PieceId cached_neighbor = invalid_piece_id; ///< The neighbor in `cached_direction`.
        PieceId follower_id = invalid_piece_id;     ///< The piece that attempts this piece's cell.
    };

    PieceState& touch_piece(PieceId id);
    PieceId find_neighbor(const Board& board, PieceId id, Direction direction);
    void find_first_wave(const Board& board);
    void trace_push(const Board& board, Push& push);
    void hit_spring(const Board& board, PieceId spring, const Push& push);
    void emit_next_wave(const Board& board);
    void find_conflicts(const Board& board);

    struct Emission {
        PieceId spring;
        Direction direction;
        std::int32_t bias;
    };

    std::vector<PieceState> piece_states_;
    std::vector<PieceId> touched_ids_;
    std::vector<PieceId> line_;
    std::vector<Push> pushes_;
    std::vector<Emission> pending_emissions_;
    std::vector<PieceId> fired_arrows_;
    std::vector<Move> moves_;
    std::vector<PlacedPiece> removed_arrows_;
};

} // namespace motes::forces
