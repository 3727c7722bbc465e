motes_add_module(wells
    SOURCES descriptor.cpp engine.cpp gravity_field.cpp integrator.cpp migrations.cpp state.cpp tools.cpp visualizer.cpp
    SIMD_SOURCES cpu_stepper.simd.cpp
    DEPENDS motes_engine)
