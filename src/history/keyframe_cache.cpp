#include "history/keyframe_cache.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

namespace motes {
namespace {

constexpr std::size_t max_keyframe_count = 500;
constexpr std::ptrdiff_t max_undo_anchor_count = 8;

/// Within this much simulated time of the current tick, keyframes stay at most `max_replay_seconds` of compute time
/// apart for as long as any other keyframe can be evicted.
constexpr double recent_seconds = 10;

/// Beyond this much simulated time from the current tick, keyframe spacing grows with the distance.
constexpr double uniform_spacing_seconds = 60;

/// Of the keyframes that fit, one starts the `recent_seconds` window, one is being written, and one covers rounding.
constexpr double reserved_keyframe_count = 3;

} // namespace

std::size_t KeyframeCache::get_default_memory_budget() {
    return std::min(get_available_memory_bytes() / 3, std::size_t{1536} << 20U);
}

std::size_t KeyframeCache::get_memory_bytes() const {
    return std::transform_reduce(
        keyframes_.begin(), keyframes_.end(), std::size_t{0}, std::plus(),
        [](const Keyframe& keyframe) { return keyframe.checkpoint.state->get_memory_bytes(); });
}

const Keyframe* KeyframeCache::find_latest(const Filter& is_usable, const Keyframe* fallback) const {
    const auto get_order_key = [](const Keyframe& keyframe) {
        return std::pair(keyframe.checkpoint.tick, keyframe.checkpoint.applied_action_count);
    };
    const Keyframe* best = fallback;
    for (const Keyframe& keyframe : keyframes_) {
        best = (best == nullptr || get_order_key(keyframe) > get_order_key(*best)) && is_usable(keyframe) ? &keyframe
                                                                                                          : best;
    }
    return best;
}

std::size_t KeyframeCache::get_disk_bytes() const {
    return std::transform_reduce(keyframes_.begin(), keyframes_.end(), std::size_t{0}, std::plus(),
                                 [](const Keyframe& keyframe) { return keyframe.checkpoint.state->get_disk_bytes(); });
}

bool KeyframeCache::is_large(std::size_t stored_bytes) const {
    return stored_bytes > memory_budget_ / 12;
}

// Small or fast worlds fit enough keyframes in memory, so they avoid the disk writes.
bool KeyframeCache::needs_disk(const ActiveWorld& world) const {
    const double recent_count = recent_seconds * world.ticks_per_second * world.tick_seconds / max_replay_seconds;
    const auto available_bytes =
        static_cast<double>(memory_budget_ - std::min(world.state_bytes, get_keyframe_memory_limit()));
    return is_large(world.stored_bytes) ||
           recent_count * static_cast<double>(world.stored_bytes) > 0.75 * available_bytes;
}

Tick KeyframeCache::get_min_interval_ticks(std::size_t stored_bytes, double ticks_per_second) const {
    if (!is_large(stored_bytes)) {
        return 0;
    }
    const double capacity =
        std::floor(static_cast<double>(memory_budget_ + disk_budget_) / static_cast<double>(stored_bytes));
    const double interval_count = std::max(capacity - reserved_keyframe_count, capacity / 2);
    return static_cast<Tick>(std::ceil(recent_seconds * ticks_per_second / std::max(interval_count, 1.0)));
}

KeyframeCache::Usage KeyframeCache::get_planned_usage() const {
    Usage usage;
    for (const Keyframe& keyframe : keyframes_) {
        (keyframe.is_spilling ? usage.disk_bytes : usage.memory_bytes) += keyframe.checkpoint.state->get_memory_bytes();
        usage.disk_bytes += keyframe.checkpoint.state->get_disk_bytes();
    }
    return usage;
}

void KeyframeCache::update_disk_budget() {
    std::error_code error;
    std::filesystem::create_directories(get_xdg_directory(XdgDirectory::cache), error);
    const std::uintmax_t free_bytes = std::filesystem::space(get_xdg_directory(XdgDirectory::cache), error).available;
    disk_budget_ = error ? 0 : std::min(max_disk_budget_, (free_bytes + get_disk_bytes()) / 2);
}

void KeyframeCache::reserve_capacity(const ActiveWorld& world) {
    finish_spilling();
    if (std::ranges::count(keyframes_, true, &Keyframe::is_undo_anchor) > max_undo_anchor_count) {
        keyframes_.erase(std::ranges::find(keyframes_, true, &Keyframe::is_undo_anchor));
    }
    if (is_large(world.state_bytes) || needs_disk(world)) {
        update_disk_budget();
    }
    const std::size_t next_bytes = can_store(world.state_bytes) ? world.state_bytes : 0;
    const std::size_t next_memory_bytes = std::min(next_bytes, get_keyframe_memory_limit());
    while (true) {
        const Usage usage = get_planned_usage();
        const std::size_t disk_bytes = usage.disk_bytes + next_bytes - next_memory_bytes;
        const bool needs_memory = usage.memory_bytes + next_memory_bytes > memory_budget_;
        const bool has_capacity = !needs_memory && disk_bytes <= disk_budget_ && keyframes_.size() < max_keyframe_count;
        if (has_capacity ||
            !release_one_keyframe(world, needs_memory, disk_budget_ - std::min(disk_budget_, disk_bytes))) {
            break;
        }
    }
    start_spilling(std::min(world.stored_bytes, next_memory_bytes));
}

bool KeyframeCache::release_one_keyframe(const ActiveWorld& world, bool needs_memory, std::size_t free_disk_bytes) {
    const auto stale = std::ranges::find_if(keyframes_, [&](const Keyframe& keyframe) {
        return !keyframe.is_undo_anchor && !world.is_on_branch(keyframe);
    });
    if (stale != keyframes_.end()) {
        keyframes_.erase(stale);
        return true;
    }
    for (const bool is_undo_anchor : {true, false}) {
        const auto candidate = std::ranges::find_if(keyframes_, [&](const Keyframe& keyframe) {
            const std::size_t bytes = keyframe.checkpoint.state->get_memory_bytes();
            return keyframe.is_undo_anchor == is_undo_anchor && !keyframe.is_spilling && bytes > 0 &&
                   bytes <= free_disk_bytes;
        });
        if (needs_memory && candidate != keyframes_.end() && (is_undo_anchor || needs_disk(world))) {
            candidate->is_spilling = true;
            return true;
        }
    }
    return evict_lowest_value(world);
}

void KeyframeCache::start_spilling(std::size_t stored_bytes) {
    std::vector<std::shared_ptr<StateSnapshot>> states;
    std::size_t spilled_bytes = 0;
    for (const Keyframe& keyframe : keyframes_) {
        if (keyframe.is_spilling) {
            spilled_bytes += states.emplace_back(keyframe.checkpoint.state)->get_memory_bytes();
        }
    }
    page_pool_->reserve_pages(stored_bytes, spilled_bytes);
    if (!states.empty()) {
        spill_task_ =
            std::async(std::launch::async, [states] { std::ranges::for_each(states, &StateSnapshot::move_to_disk); });
    }
}

void KeyframeCache::finish_spilling() {
    spill_task_ = {};
    // A spilling keyframe that is still in memory failed to be written, and exceeds the memory budget.
    std::erase_if(keyframes_, [](const Keyframe& keyframe) {
        return keyframe.is_spilling && keyframe.checkpoint.state->get_memory_bytes() > 0;
    });
    for (Keyframe& keyframe : keyframes_) {
        keyframe.is_spilling = false;
    }
}

void KeyframeCache::mark_undo_anchor(const Keyframe& keyframe, bool is_undo_anchor) {
    for (Keyframe& cached : keyframes_) {
        cached.is_undo_anchor |= is_undo_anchor && &cached == &keyframe;
    }
}

// Evicts the keyframe whose removal leaves the smallest gap, discounted by its distance from the current tick.
bool KeyframeCache::evict_lowest_value(const ActiveWorld& world) {
    std::multimap<Tick, std::vector<Keyframe>::iterator> keyframes_by_tick;
    for (auto keyframe = keyframes_.begin(); keyframe != keyframes_.end(); ++keyframe) {
        if (!keyframe->is_undo_anchor) {
            keyframes_by_tick.emplace(keyframe->checkpoint.tick, keyframe);
        }
    }
    // If only undo anchors remain, the oldest is evicted.
    auto victim = keyframes_by_tick.empty() ? keyframes_.begin() : keyframes_by_tick.begin()->second;
    std::pair min_cost(true, std::numeric_limits<double>::infinity());
    for (auto entry = keyframes_by_tick.begin(); entry != keyframes_by_tick.end(); ++entry) {
        const bool is_last = std::next(entry) == keyframes_by_tick.end();
        if (is_last && entry->first == world.tick) {
            continue; // This keyframe was just captured, so the gap after it is not known yet.
        }
        const Tick gap_start =
            entry == keyframes_by_tick.begin() ? entry->second->start_scene->get_first_tick() : std::prev(entry)->first;
        const Tick gap_end = is_last ? std::max(world.tick, entry->first + 1) : std::next(entry)->first;
        const auto gap_ticks = static_cast<double>(gap_end - gap_start);
        // The distance is to the nearer end of the gap, because a seek may have gone to either side of it.
        const auto distance_seconds =
            static_cast<double>(std::max({world.tick - gap_end, gap_start - world.tick, Tick{0}})) /
            world.ticks_per_second;
        const bool is_protected =
            distance_seconds <= recent_seconds && gap_ticks * world.tick_seconds > max_replay_seconds;
        const double age = distance_seconds / uniform_spacing_seconds;
        const std::pair cost(is_protected, gap_ticks / (age > 1 ? 8 * age : 1));
        if (cost < min_cost) {
            min_cost = cost;
            victim = entry->second;
        }
    }
    if (victim == keyframes_.end()) {
        return false;
    }
    keyframes_.erase(victim);
    return true;
}

void KeyframeCache::add_keyframe(Keyframe keyframe) {
    keyframes_.push_back(std::move(keyframe));
}

} // namespace motes
