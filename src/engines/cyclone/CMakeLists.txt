motes_add_module(cyclone
    SOURCES background_renderer.cpp cpu_stepper.cpp descriptor.cpp engine.cpp gpu_stepper.cpp helix.cpp migrations.cpp
            particle_system.cpp state.cpp terrain.cpp tools.cpp visualizer.cpp
    SIMD_SOURCES cpu_stepper.simd.cpp shading.simd.cpp
    CUDA_SOURCES ${PROJECT_SOURCE_DIR}/kernels/cyclone/cyclone.cu
    DEPENDS motes_engine)
