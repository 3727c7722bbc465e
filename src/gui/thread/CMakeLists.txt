# This part of the window needs neither SDL nor OpenGL, so that the unit tests can link it.
motes_add_module(simulation_thread
    SOURCES simulation_thread.cpp
    DEPENDS motes_history)
