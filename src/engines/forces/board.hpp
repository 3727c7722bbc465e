#pragma once

#include "engines/forces/piece.hpp"

#include <span>
#include <tsl/robin_map.h>
#include <tsl/robin_set.h>
#include <vector>

namespace motes::forces {

using PieceId = std::int32_t;
inline constexpr PieceId invalid_piece_id = -1;

struct CellHash {
    std::size_t operator()(Cell cell) const {
        return Random(static_cast<std::uint64_t>(cell.x) * 0xc13fa9a902a6328fU + static_cast<std::uint64_t>(cell.y))
            .get_key();
    }
};

template <class T> using CellMap = tsl::robin_map<Cell, T, CellHash>;

/// Stores pieces on an unbounded grid. An active list holds the pieces that may act, so idle pieces cost no time.
class Board {
public:
    /// An upper estimate, which assumes the hash table's minimum load factor.
    static constexpr std::size_t bytes_per_piece = 200;

    /// Most lookups are of empty cells, and a low load factor ends them at the first probe.
    Board() { ids_.max_load_factor(0.2F); }
    Board(const Board&) = delete;
    Board& operator=(const Board&) = delete;

    std::size_t size() const { return ids_.size(); }
    std::size_t get_rolling_count() const { return rolling_count_; }

    /// Returns an exclusive upper bound of the piece ids.
    std::size_t get_id_limit() const { return slots_.size(); }

    PieceId find_piece(Cell cell) const {
        const auto it = ids_.find(cell);
        return it == ids_.end() ? invalid_piece_id : *it;
    }
    const PlacedPiece& operator[](PieceId id) const { return slots_[id].placed; }

    bool is_firing(PieceId id) const {
        const auto& [cell, piece] = (*this)[id];
        return piece.type == PieceType::arrow && ids_.contains(cell + piece.direction);
    }

    /// Returns the rolling marbles and the firing arrows. After a change, and until `prune_active_list`, the list can
    /// also hold idle arrows and ids whose piece has no direction.
    std::span<const PieceId> get_active_pieces() const { return active_ids_; }
    void prune_active_list();

    /// Replaces any piece that is already in the cell.
    void insert_piece(const PlacedPiece& placed);
    void remove_piece(PieceId id);
    void clear_block(const CellBounds& block);
    void set_heading(PieceId marble_id, Direction heading);

    /// Moves a piece by one cell. The destination cell must be empty.
    void move_piece(PieceId id, Direction direction);

    /// Returns the ids in unspecified order. The cost is bounded by the smaller of the block's area and the slot count.
    std::vector<PieceId> find_pieces_in(const CellBounds& block) const;

    /// Returns the pieces in row-major order.
    std::vector<PlacedPiece> get_pieces(const CellBounds& block = all_cells) const;
    std::optional<CellBounds> get_extent() const;

private:
    struct Slot {
        PlacedPiece placed;
        bool is_used = false;
        bool is_listed = false;
    };

    // The hash table stores only ids and reads their cells from `slots_`. That halves the table's size, which
    // determines the lookup speed.
    struct SlotHash : CellHash {
        const std::vector<Slot>* slots;

        using CellHash::operator();
        std::size_t operator()(PieceId id) const { return (*this)((*slots)[id].placed.cell); }
    };

    struct SlotEqual {
        using is_transparent = void;

        const std::vector<Slot>* slots;

        bool operator()(PieceId id, Cell cell) const { return (*slots)[id].placed.cell == cell; }
        bool operator()(PieceId a, PieceId b) const { return a == b; }
    };

    void add_to_index(PieceId id);
    void remove_from_index(PieceId id);
    void activate_piece(PieceId id);

    std::vector<Slot> slots_;
    std::vector<PieceId> free_ids_;
    tsl::robin_set<PieceId, SlotHash, SlotEqual> ids_{0, SlotHash{{}, &slots_}, SlotEqual{&slots_}};
    CellMap<std::uint8_t> arrow_directions_; ///< The bit mask of the directions of the arrows that point at each cell.
    std::vector<PieceId> active_ids_;
    std::size_t rolling_count_ = 0;
};

} // namespace motes::forces
