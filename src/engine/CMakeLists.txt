# Only interfaces.
add_library(motes_engine INTERFACE)
target_link_libraries(motes_engine INTERFACE motes_graphics motes_state)
