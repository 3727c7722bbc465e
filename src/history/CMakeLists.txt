motes_add_module(history
    SOURCES keyframe_cache.cpp stat_history.cpp timeline.cpp workspace.cpp
    DEPENDS motes_storage)
