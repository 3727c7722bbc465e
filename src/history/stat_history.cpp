#include "history/stat_history.hpp"

#include <algorithm>

namespace motes {
namespace {

constexpr Tick max_sample_count = 600;

} // namespace

void StatHistory::add_sample(Tick tick, Stats stats) {
    std::erase_if(samples_,
                  [&](const Sample& sample) { return sample.tick == tick || sample.stats->size() != stats.size(); });
    samples_.insert(std::ranges::upper_bound(samples_, tick, {}, &Sample::tick),
                    {tick, std::make_shared<const Stats>(std::move(stats))});
    if (std::ssize(samples_) > max_sample_count) {
        const Tick min_spacing = 2 * (samples_.back().tick - samples_.front().tick) / max_sample_count + 1;
        std::vector<Sample> retained;
        for (Sample& sample : samples_) {
            if (retained.empty() || sample.tick >= retained.back().tick + min_spacing) {
                retained.push_back(std::move(sample));
            }
        }
        samples_ = std::move(retained);
    }
}

void StatHistory::erase_samples_after(Tick tick) {
    samples_.erase(std::ranges::upper_bound(samples_, tick, {}, &Sample::tick), samples_.end());
}

} // namespace motes
