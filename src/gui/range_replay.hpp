#pragma once

#include "gui/job_queue.hpp"
#include "gui/thread/simulation_thread.hpp"
#include "simulation/batch_runner.hpp"

namespace motes {

/// `from` and `to` are both inclusive.
struct TickRange {
    Tick from = 0;
    Tick to = 0;
};

/// Replays a tick range of the current world in a separate simulation, so that an export does not block the window.
class RangeReplay {
public:
    RangeReplay(SimulationThread& simulation_thread, TickRange range)
        : range_(range), scene_and_device_(simulation_thread.submit_command([range](Workspace& workspace) {
              return std::pair(workspace.get_timeline().get_replay_scene_from(range.from),
                               workspace.get_simulation().get_shared_device());
          })) {}

    /// Returns a simulation advanced to the start of the range, or to an earlier tick if the job is canceled.
    Simulation create_simulation(JobQueue::Progress& progress) const {
        progress.fraction = 0;
        Simulation simulation(scene_and_device_.get().first, scene_and_device_.get().second);
        BatchRunner(simulation, range_.from, make_progress_callback(progress)).run_to_end();
        return simulation;
    }

    /// Returns a runner that advances `simulation` to the end of the range and updates `progress`.
    BatchRunner create_batch_runner(Simulation& simulation, JobQueue::Progress& progress,
                                    Simulation::TickSink sink = {}) const {
        return {simulation, range_.to, make_progress_callback(progress), std::move(sink)};
    }

private:
    BatchRunner::ProgressCallback make_progress_callback(JobQueue::Progress& progress) const {
        return [this, &progress, start = scene_and_device_.get().first.get_first_tick()](const Simulation& simulation) {
            progress.fraction = static_cast<double>(simulation.get_tick() - start) / (range_.to - start);
            return !progress.is_canceled;
        };
    }

    TickRange range_;
    std::shared_future<std::pair<Scene, std::shared_ptr<Device>>> scene_and_device_;
};

} // namespace motes
