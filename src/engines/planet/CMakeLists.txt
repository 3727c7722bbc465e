motes_add_module(planet
    SOURCES descriptor.cpp engine.cpp materials.cpp migrations.cpp state.cpp tick.cpp tools.cpp visualizer.cpp
    SIMD_SOURCES cpu_stepper.simd.cpp
    CUDA_SOURCES ${PROJECT_SOURCE_DIR}/kernels/planet/planet.cu
    DEPENDS motes_engine)
