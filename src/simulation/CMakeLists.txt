motes_find_libraries(motes_xxhash libxxhash)
motes_add_module(simulation
    SOURCES batch_runner.cpp device_selector.cpp display_state.cpp simulation.cpp
    DEPENDS motes_scene motes_xxhash)
