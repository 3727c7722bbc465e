#pragma once

#include "simulation/simulation.hpp"

namespace motes {

/// Builds the frames of one consumer, such as the window or a recording. It keeps a Visualizer for as long as it is
/// given the same simulation.
class FrameBuilder {
public:
    FrameBuilder() = default;
    FrameBuilder(const FrameBuilder&) = delete;
    FrameBuilder& operator=(const FrameBuilder&) = delete;

    Frame build_frame(const Simulation& simulation, const ViewRequest& request) {
        if (stream_ != simulation.get_stream()) {
            visualizer_ = simulation.get_engine().create_visualizer();
            stream_ = simulation.get_stream();
        }
        return visualizer_->build_frame(request);
    }

private:
    std::shared_ptr<Stream> stream_; ///< Identifies the simulation, and must outlive the visualizer's buffers.
    std::unique_ptr<Visualizer> visualizer_;
};

inline Frame build_single_frame(const Simulation& simulation, const ViewRequest& request) {
    return FrameBuilder().build_frame(simulation, request);
}

} // namespace motes
