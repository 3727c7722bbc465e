#pragma once

// The second half of a tick moves cells. Cells propose a swap, cells without a proposal accept one, and the matched
// pairs swap. A pass reads only the output of earlier passes, so results do not depend on scan order.

#include "kernels/math/angle.hpp"
#include "kernels/planet/planet_view.hpp"

namespace motes::planet {

/// Proposals and acceptances store direction + 1, so the zero in wall cells means no move.
inline constexpr int no_move = 0;

inline constexpr int eighth_turn = full_turn / 8;

constexpr int from_degrees(int degrees) {
    return degrees * full_turn / 360;
}

/// Selects the candidate direction that is nearest to an angle.
template <class V> class NearestDirection {
public:
    MOTES_HOST_DEVICE explicit NearestDirection(V angle) : angle_(angle) {}

    MOTES_HOST_DEVICE void add_candidate(int direction, V is_allowed) {
        const V deviation = compute_abs(angle_ - direction * eighth_turn) >> 1;
        best_ = min(best_, select(is_allowed, (deviation & ~15) | (direction + 1), V(no_candidate)));
    }

    MOTES_HOST_DEVICE V get_move() const { return best_ & 15; }
    MOTES_HOST_DEVICE V is_within(int angle) const { return best_ < angle / 2; }

private:
    static constexpr int no_candidate = 0x7ff0 | no_move;

    V angle_;
    V best_ = no_candidate;
};

/// Returns a mask of the cells whose neighbor in `direction` has a move toward them in `plane`.
template <class V>
MOTES_HOST_DEVICE V is_targeted(const Accessor<V>& accessor, const std::int16_t* plane, int direction) {
    return compare_equal(accessor.load_neighbor(plane, direction), (direction ^ 4) + 1);
}

/// Powder follows the gravity mask and slides at 45 degrees. Fluids follow the exact angle, with jitter that spreads
/// them over level ground. A bubble moves in any direction of increasing head. A random walk moves in any direction
/// through gas, with an upward bias.
struct ProposeMove {
    static constexpr const char* name = "planet.propose_move";
    static constexpr RandomStream random_stream = RandomStream::proposal;

    template <class V>
    MOTES_HOST_DEVICE static void process_cell(const Accessor<V>& accessor, const PlanetView& world,
                                               const TickConstants& constants, std::uint64_t row_seed) {
        const V cell = accessor.load(world.intermediate["cell"]);
        const V head = accessor.load(world.intermediate["head"]);
        const V gravity = accessor.load(world["gravity"]);
        const V random_bits = hash_cell(row_seed, accessor.get_x());
        const V rank = get_rank(cell);
        const V bubble_mask = is_bubble(cell);
        const int vacuum = world.materials->vacuum;
        const V powder_mask = has_state(State::powder, cell);
        const V uses_direction_mask = constants.uses_radial_flow ? powder_mask : V(-1);
        const V down = select(uses_direction_mask, (gravity & 7) * eighth_turn, (gravity & ~7) + 4);
        const V max_deviation = select(powder_mask, V(from_degrees(67)),
                                       V(constants.uses_radial_flow ? from_degrees(84) : from_degrees(73)));
        const V jitter = ((random_bits * 0x6d2b) >> 3) - eighth_turn / 2;

        // Powder is blocked by powder and solid; a fluid is blocked only by solid.
        const V blocking_state =
            select(powder_mask, V(static_cast<int>(State::powder)), V(static_cast<int>(State::solid)));
        const V is_random_walk =
            sample_bernoulli(random_bits * 0x3c6f, lookup(world.materials->wander, rank)) & ~bubble_mask;
        const V walk_angle = down + from_degrees(8) + multiply_high(random_bits * 0x6d2b, V(from_degrees(344)));
        NearestDirection<V> nearest(
            select(bubble_mask, random_bits, select(is_random_walk, walk_angle, down + jitter)));
        MOTES_UNROLL(8)
        for (int direction = 0; direction < 8; ++direction) {
            const V neighbor = accessor.load_neighbor(world.intermediate["cell"], direction);
            const V is_downhill = (compute_abs(down + jitter - direction * eighth_turn) >> 1) < (max_deviation >> 1);
            const V can_sink = (get_rank(neighbor) < rank) & ((neighbor & 3) < blocking_state) & is_downhill;
            const V can_ascend = compare_equal(get_rank(neighbor), rank) &
                                 (head < accessor.load_neighbor(world.intermediate["head"], direction));
            const V can_mix = has_state(State::gas, neighbor) & (V(vacuum) < get_rank(neighbor));
            const V can_move = select(bubble_mask, can_ascend, select(is_random_walk, can_mix, can_sink));
            nearest.add_candidate(direction, can_move & ~is_bubble(neighbor));
        }
        const V is_falling = nearest.is_within(from_degrees(23)) & ~has_state(State::gas, cell);
        const V should_move = is_falling | bubble_mask | is_random_walk |
                              sample_bernoulli(random_bits, lookup(world.materials->flow, rank));
        accessor.store(world["proposal"], nearest.get_move() & should_move & ~has_state(State::solid, cell));
    }
};

/// Gas is always displaceable, and a bubble displaces any cell. Other cells accept with their `flow` probability.
struct AcceptMove {
    static constexpr const char* name = "planet.accept_move";
    static constexpr RandomStream random_stream = RandomStream::acceptance;

    template <class V>
    MOTES_HOST_DEVICE static void process_cell(const Accessor<V>& accessor, const PlanetView& world,
                                               const TickConstants& /*constants*/, std::uint64_t row_seed) {
        const V cell = accessor.load(world.intermediate["cell"]);
        const V random_bits = hash_cell(row_seed, accessor.get_x());
        const V is_displaceable =
            has_state(State::gas, cell) | sample_bernoulli(random_bits, lookup(world.materials->flow, get_rank(cell)));
        NearestDirection<V> nearest(random_bits * 0x6d2b);
        MOTES_UNROLL(8)
        for (int direction = 0; direction < 8; ++direction) {
            const V can_displace =
                is_displaceable | is_bubble(accessor.load_neighbor(world.intermediate["cell"], direction));
            nearest.add_candidate(direction, is_targeted(accessor, world["proposal"], direction) & can_displace);
        }
        const V is_stationary = compare_equal(accessor.load(world["proposal"]), no_move);
        accessor.store(world["accepted"], nearest.get_move() & is_stationary);
    }
};

/// Temperature moves with the cell. Head stays at its position while the same liquid occupies that position.
struct SwapCells {
    static constexpr const char* name = "planet.swap_cells";
    static constexpr RandomStream random_stream = RandomStream::acceptance;

    template <class V>
    MOTES_HOST_DEVICE static void process_cell(const Accessor<V>& accessor, const PlanetView& world,
                                               const TickConstants& /*constants*/, std::uint64_t /*row_seed*/) {
        const V old_cell = accessor.load(world.intermediate["cell"]);
        const V accepted = accessor.load(world["accepted"]);
        V cell = old_cell;
        V temperature = accessor.load(world.intermediate["temperature"]);
        MOTES_UNROLL(8)
        for (int direction = 0; direction < 8; ++direction) {
            const V should_swap =
                compare_equal(accepted, direction + 1) | is_targeted(accessor, world["accepted"], direction);
            cell = select(should_swap, accessor.load_neighbor(world.intermediate["cell"], direction), cell);
            temperature =
                select(should_swap, accessor.load_neighbor(world.intermediate["temperature"], direction), temperature);
        }
        accessor.store(world["cell"], cell);
        accessor.store(world["temperature"], temperature);
        accessor.store(world["head"], select(compare_equal(get_rank(cell), get_rank(old_cell)),
                                             accessor.load(world.intermediate["head"]), V(int16_min)));
    }
};

template <class Pass> struct MoveCell {
    static constexpr const char* name = Pass::name;
    PlanetView world;
    TickConstants constants;

    MOTES_HOST_DEVICE void operator()(int x, int y) const {
        Pass::process_cell(ScalarAccessor(world, x, y), world, constants,
                           compute_row_seed(constants, Pass::random_stream, y));
    }
};

} // namespace motes::planet
