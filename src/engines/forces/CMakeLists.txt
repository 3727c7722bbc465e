motes_add_module(forces
    SOURCES board.cpp descriptor.cpp engine.cpp migrations.cpp selection.cpp state.cpp text.cpp tick_solver.cpp
            tools.cpp visualizer.cpp
    DEPENDS motes_engine)
