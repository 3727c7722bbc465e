#pragma once

#include "engine/descriptor.hpp"

#include <memory>
#include <vector>

namespace motes {

/// Holds the stats of one timeline branch, sampled at a bounded number of ticks. Copies share their rows.
class StatHistory {
public:
    struct Sample {
        Tick tick;
        std::shared_ptr<const Stats> stats;
    };

    /// Also removes any samples with a different stat count, because their indices do not correspond.
    void add_sample(Tick tick, Stats stats);
    void erase_samples_after(Tick tick);

    /// Returns the samples sorted by tick.
    const std::vector<Sample>& get_samples() const { return samples_; }

private:
    std::vector<Sample> samples_;
};

} // namespace motes
