#include "history/keyframe_cache.hpp"
#include "tests/support/test_helpers.hpp"

#include <random>

namespace motes::testing {
namespace {

constexpr std::size_t block_bytes = StateSnapshot::block_bytes;

// These sizes are the budgets and the state size of a 3036 x 1708 lattice, divided by 170.
constexpr std::size_t memory_budget = 9 << 20;
constexpr std::size_t disk_budget = 48 << 20;
constexpr std::size_t state_bytes = 2 * block_bytes;

std::vector<std::byte> read_all_bytes(const StateSnapshot& state) {
    std::vector<std::byte> bytes(state.get_total_bytes(), std::byte{0xff});
    state.read_at(0, bytes);
    return bytes;
}

TEST(StateSnapshot, MixedZerosAndDataRoundTripThroughMemoryAndDisk) {
    const TemporaryDirectory cache_directory;
    std::mt19937 random(1);
    for (const std::size_t memory_limit : {std::size_t{0}, 2 * block_bytes, 99 * block_bytes}) {
        StateSnapshot state(memory_limit);
        std::vector<std::byte> expected;
        for (int chunk_index = 0; chunk_index < 12; ++chunk_index) {
            const std::vector<std::byte> chunk(random() % (2 * block_bytes),
                                               std::byte(chunk_index % 3 == 1 ? chunk_index : 0));
            state.append_chunk(chunk);
            expected.append_range(chunk);
        }
        EXPECT_LE(state.get_memory_bytes(), memory_limit);
        EXPECT_LT(state.get_memory_bytes() + state.get_disk_bytes(), expected.size());
        EXPECT_TRUE(read_all_bytes(state) == expected);
        state.move_to_disk();
        EXPECT_EQ(state.get_memory_bytes(), 0);
        EXPECT_TRUE(read_all_bytes(state) == expected);
    }
}

/// Adds a keyframe of `stored_bytes` every `interval` ticks, for ten minutes of ticks that take 25 ms each. After each
/// one, expects every tick of the last ten seconds to be less than `interval` after a keyframe.
void expect_dense_recent_keyframes(KeyframeCache& keyframes, std::size_t stored_bytes, Tick interval) {
    constexpr Tick recent_tick_count = 600;
    const std::vector<std::byte> contents(stored_bytes, std::byte{1});
    const auto scene = std::make_shared<const Scene>();
    for (Tick current_tick = interval; current_tick <= (is_sanitizer_build ? 4000 : 36'000); current_tick += interval) {
        const auto state =
            std::make_shared<StateSnapshot>(keyframes.get_keyframe_memory_limit(), keyframes.get_page_pool());
        state->append_chunk(contents);
        keyframes.add_keyframe({scene, -1, {.tick = current_tick, .state = state}});
        ASSERT_LE(keyframes.get_memory_bytes(), memory_budget);
        keyframes.reserve_capacity(
            {[](const Keyframe&) { return true; }, current_tick, 60, state_bytes, stored_bytes, 0.025});
        keyframes.finish_spilling();
        ASSERT_LE(keyframes.get_disk_bytes(), disk_budget);
        for (Tick target = std::max(interval, current_tick - recent_tick_count); target <= current_tick; ++target) {
            const Keyframe* keyframe =
                keyframes.find_latest([&](const Keyframe& candidate) { return candidate.checkpoint.tick <= target; });
            ASSERT_NE(keyframe, nullptr);
            ASSERT_LT(target - keyframe->checkpoint.tick, interval) << "from tick " << current_tick;
        }
    }
}

TEST(KeyframeCache, LargeStateKeepsRecentKeyframesDenseInLongRun) {
    const TemporaryDirectory cache_directory;
    KeyframeCache keyframes(memory_budget, disk_budget);
    const Tick interval = keyframes.get_min_interval_ticks(state_bytes, 60);
    EXPECT_LE(interval, 60);
    expect_dense_recent_keyframes(keyframes, state_bytes, interval);
}

TEST(KeyframeCache, SlowSparseStateKeepsRecentKeyframesDenseInMemory) {
    const TemporaryDirectory cache_directory;
    KeyframeCache keyframes(memory_budget, disk_budget);
    expect_dense_recent_keyframes(keyframes, state_bytes / 32, 40);
    EXPECT_EQ(keyframes.get_disk_bytes(), 0);
}

} // namespace
} // namespace motes::testing
