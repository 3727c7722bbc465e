#pragma once

#include "graphics/frame.hpp"

namespace motes {

/// Builds frames from the state of the engine that created it, and never changes that state. Each window, recording and
/// thumbnail has its own, which owns its caches. It stays valid when the engine's parameters change or its state is
/// restored. It may be destroyed after the engine, but not after the engine's stream.
class Visualizer {
public:
    Visualizer() = default;
    Visualizer(const Visualizer&) = delete;
    Visualizer& operator=(const Visualizer&) = delete;
    virtual ~Visualizer() = default;

    virtual Frame build_frame(const ViewRequest& request) = 0;
};

} // namespace motes
