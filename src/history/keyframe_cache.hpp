#pragma once

#include "simulation/simulation.hpp"

#include <functional>

namespace motes {

/// A keyframe is a checkpoint from which a world can be replayed.
struct Keyframe {
    std::shared_ptr<const Scene> start_scene;
    int last_action_index; ///< Identifies the last user action that the checkpoint includes.
    Checkpoint checkpoint;
    bool is_undo_anchor = false; ///< The world was replaced here, so an undo returns directly to this state.
    bool is_spilling = false;    ///< The state is being moved to disk.
};

/// Caches the keyframes of all worlds, within a memory budget and a disk budget in bytes. Keyframes only accelerate
/// seeks: any tick can be reached by replay without them.
class KeyframeCache {
public:
    using Filter = std::function<bool(const Keyframe&)>;

    /// Describes the world that is running, whose keyframes are the last to be evicted.
    struct ActiveWorld {
        Filter is_on_branch;
        Tick tick;
        double ticks_per_second;
        std::size_t state_bytes;  ///< This is an upper bound on the size of the next keyframe.
        std::size_t stored_bytes; ///< This is the size of the last keyframe, excluding pages of zeros.
        double tick_seconds = 0;  ///< This is the compute time of one tick.
    };

    /// The target for the compute time between two neighboring keyframes, and so for the duration of a seek.
    static constexpr double max_replay_seconds = 1;

    static constexpr std::size_t min_memory_budget = 3 * StateSnapshot::block_bytes;
    static constexpr std::size_t default_disk_budget = std::size_t{8} << 30U;

    /// Returns a third of the available memory, capped at 1.5 GiB.
    static std::size_t get_default_memory_budget();

    /// The cache uses at most half of the free disk space, regardless of `disk_budget`.
    explicit KeyframeCache(std::size_t memory_budget, std::size_t disk_budget = default_disk_budget)
        : memory_budget_(std::max(memory_budget, min_memory_budget)), max_disk_budget_(disk_budget),
          disk_budget_(disk_budget) {}

    /// Returns the maximum number of bytes of one keyframe held in memory. The remainder is written to disk.
    std::size_t get_keyframe_memory_limit() const { return memory_budget_ / 2; }
    std::size_t get_memory_bytes() const;
    std::size_t get_disk_bytes() const;
    const std::shared_ptr<PagePool>& get_page_pool() const { return page_pool_; }

    /// Returns whether the budgets hold one keyframe of `state_bytes` while the next is written.
    bool can_store(std::size_t state_bytes) const { return 2 * state_bytes <= memory_budget_ + disk_budget_; }

    /// Returns the minimum spacing at which keyframes of `stored_bytes` still cover the `recent_seconds` window.
    Tick get_min_interval_ticks(std::size_t stored_bytes, double ticks_per_second) const;

    /// Returns the latest keyframe that satisfies `is_usable` and is later than `fallback`, or else `fallback`. Any
    /// non-const call invalidates the pointer.
    const Keyframe* find_latest(const Filter& is_usable, const Keyframe* fallback = nullptr) const;

    /// Evicts keyframes, or starts moving them to disk, until the next one of `world` fits.
    void reserve_capacity(const ActiveWorld& world);

    /// Waits for pending disk writes. Call it before capturing the next keyframe.
    void finish_spilling();
    void add_keyframe(Keyframe keyframe);

    /// Does nothing if `keyframe` is not in the cache.
    void mark_undo_anchor(const Keyframe& keyframe, bool is_undo_anchor);

private:
    /// Describes the space that the keyframes will occupy once pending disk writes have completed.
    struct Usage {
        std::size_t memory_bytes = 0;
        std::size_t disk_bytes = 0;
    };

    bool is_large(std::size_t stored_bytes) const;
    bool needs_disk(const ActiveWorld& world) const;
    Usage get_planned_usage() const;
    void update_disk_budget();

    /// Returns false if there is nothing left to evict or spill.
    bool release_one_keyframe(const ActiveWorld& world, bool needs_memory, std::size_t free_disk_bytes);
    bool evict_lowest_value(const ActiveWorld& world);
    void start_spilling(std::size_t stored_bytes);

    std::size_t memory_budget_;
    std::size_t max_disk_budget_;
    std::size_t disk_budget_;
    std::shared_ptr<PagePool> page_pool_ = std::make_shared<PagePool>();
    std::vector<Keyframe> keyframes_; ///< Keyframes are in insertion order.
    std::future<void> spill_task_;
};

} // namespace motes
