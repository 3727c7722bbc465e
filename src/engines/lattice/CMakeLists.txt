motes_add_module(lattice
    SOURCES axes.cpp cpu_stepper.cpp descriptor.cpp engine.cpp light_field.cpp material_grid.cpp materials.cpp
            migrations.cpp parameters.cpp state.cpp tools.cpp visualizer.cpp
    SIMD_SOURCES cpu_stepper.simd.cpp shading.simd.cpp
    CUDA_SOURCES ${PROJECT_SOURCE_DIR}/kernels/lattice/lattice.cu
    DEPENDS motes_engine)
