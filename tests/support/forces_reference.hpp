#pragma once

// This reference implementation follows the rules in docs/forces.md literally, and is not optimized.

#include "engines/forces/piece.hpp"

#include <map>
#include <set>
#include <vector>

namespace motes::testing {

struct RowMajorLess {
    bool operator()(forces::Cell a, forces::Cell b) const { return std::pair(a.y, a.x) < std::pair(b.y, b.x); }
};

template <class T> using OrderedCellMap = std::map<forces::Cell, T, RowMajorLess>;
using ReferenceBoard = OrderedCellMap<forces::Piece>;

class ReferenceTick {
public:
    explicit ReferenceTick(const ReferenceBoard& board) : board_(board) {
        for (std::vector<Push> wave = find_first_wave(); !wave.empty();) {
            wave = trace_wave(wave);
        }
        for (auto [cell, candidates] : orders_) {
            if (candidates.size() > 1 && board.at(cell).type == PieceType::marble) {
                candidates.erase(board.at(cell).direction);
            }
            if (candidates.size() == 1) {
                attempts_[cell] = *candidates.begin();
            }
        }
    }

    /// Returns one entry for each remaining piece, so that a test can detect two pieces in one cell.
    std::vector<forces::PlacedPiece> get_result() const {
        std::vector<forces::PlacedPiece> next;
        for (auto [cell, piece] : board_) {
            const bool does_move = does_attempt_succeed(cell, attempts_.size());
            if (piece.type == PieceType::marble) {
                piece.direction = get_next_heading(cell, does_move);
            }
            if (!is_firing(cell) || piece.weight == Weight::heavy) {
                next.push_back({does_move ? cell + attempts_.at(cell) : cell, piece});
            }
        }
        return next;
    }

private:
    using Cell = forces::Cell;
    using Direction = forces::Direction;
    using PieceType = forces::PieceType;
    using Weight = forces::Weight;

    struct Push {
        Cell start;
        Direction direction;
        int bias;
    };

    bool has_type(Cell cell, PieceType type) const { return board_.contains(cell) && board_.at(cell).type == type; }
    bool is_firing(Cell cell) const {
        return has_type(cell, PieceType::arrow) && board_.contains(cell + board_.at(cell).direction);
    }
    bool has_heading(Cell cell, Direction direction) const {
        return has_type(cell, PieceType::marble) && board_.at(cell).direction == direction;
    }
    bool is_body(Cell cell) const {
        return has_type(cell, PieceType::box) || has_type(cell, PieceType::marble) ||
               (has_type(cell, PieceType::arrow) && board_.at(cell).weight == Weight::light && !is_firing(cell));
    }

    bool is_pushed_from_behind(Cell cell, Direction direction) const {
        do {
            cell = cell + get_opposite(direction);
        } while (is_body(cell) && !has_heading(cell, direction));
        return has_heading(cell, direction) || (is_firing(cell) && board_.at(cell).direction == direction);
    }

    std::vector<Push> find_first_wave() const {
        std::vector<Push> wave;
        for (const auto& [cell, piece] : board_) {
            if (is_firing(cell)) {
                wave.push_back({cell + piece.direction, piece.direction, 1});
            } else if (piece.is_rolling() && !is_pushed_from_behind(cell, piece.direction)) {
                wave.push_back({cell, piece.direction, 0});
            }
        }
        return wave;
    }

    /// Returns the cell after the line of `push`, and sets `push.bias` to the final bias.
    Cell trace_push(Push& push) {
        std::vector<Cell> line;
        std::size_t cut = 0;
        const auto is_resisting = [&](Cell cell) {
            return board_.at(cell).weight == Weight::elastic && !has_heading(cell, push.direction);
        };
        Cell cell = push.start;
        for (; is_body(cell); line.push_back(cell), cell = cell + push.direction) {
            if (has_heading(cell, push.direction) || board_.at(cell).weight == Weight::light) {
                ++push.bias;
            } else if (board_.at(cell).weight == Weight::heavy) {
                ++push.bias;
                cut = line.size();
            } else if (push.bias == 0) {
                cut = line.size();
            } else if (--push.bias == 0) {
                for (cut = line.size(); cut > 0 && is_resisting(line[cut - 1]); --cut) {
                }
            }
        }
        for (std::size_t index = cut; index < line.size() && !board_.contains(cell); ++index) {
            orders_[line[index]].insert(push.direction);
        }
        return cell;
    }

    static std::vector<Push> compute_emissions(Cell spring, Weight weight, const Push& hit) {
        if (weight == Weight::heavy || (weight == Weight::elastic && hit.bias == 1)) {
            return {{spring, hit.direction, weight == Weight::heavy ? hit.bias : 0}};
        }
        std::vector<Push> pushes;
        for (const Direction direction : forces::directions) {
            if (weight == Weight::light || hit.bias >= 2) {
                pushes.push_back({spring, direction, weight == Weight::light ? hit.bias : hit.bias - 1});
            }
        }
        return pushes;
    }

    std::vector<Push> trace_wave(const std::vector<Push>& wave) {
        OrderedCellMap<std::map<Direction, int>> pending_biases;
        for (Push push : wave) {
            if (const Cell end = trace_push(push); has_type(end, PieceType::spring)) {
                for (const Push& emission : compute_emissions(end, board_.at(end).weight, push)) {
                    pending_biases[end][emission.direction] =
                        std::max(pending_biases[end][emission.direction], emission.bias);
                }
            }
        }
        std::vector<Push> next;
        for (const auto& [spring, candidates] : pending_biases) {
            for (const auto& [direction, bias] : candidates) {
                if (emitted_[spring].insert(direction).second) {
                    next.push_back({spring + direction, direction, bias});
                }
            }
        }
        return next;
    }

    bool does_attempt_succeed(Cell cell, std::size_t max_chain_length) const {
        if (!attempts_.contains(cell) || max_chain_length == 0) {
            return false;
        }
        const Cell target = cell + attempts_.at(cell);
        const auto attempt_count = std::ranges::count_if(
            attempts_, [&](const auto& attempt) { return attempt.first + attempt.second == target; });
        return attempt_count == 1 && (!board_.contains(target) || does_attempt_succeed(target, max_chain_length - 1));
    }

    Direction get_next_heading(Cell cell, bool does_move) const {
        const Direction heading = board_.at(cell).direction;
        const forces::Piece opposing_arrow{PieceType::arrow, Weight::light, get_opposite(heading)};
        if ((board_.contains(cell + heading) && board_.at(cell + heading) == opposing_arrow) ||
            !attempts_.contains(cell)) {
            return Direction::none;
        }
        return does_move ? attempts_.at(cell) : get_opposite(attempts_.at(cell));
    }

    const ReferenceBoard& board_;
    OrderedCellMap<std::set<Direction>> orders_;
    OrderedCellMap<std::set<Direction>> emitted_;
    OrderedCellMap<Direction> attempts_;
};

} // namespace motes::testing
