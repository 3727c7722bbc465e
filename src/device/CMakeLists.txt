motes_add_module(device
    SOURCES cpu.cpp cpu_device.cpp pitched_grid.cpp stream.cpp
    DEPENDS motes_base motes_kernels)
motes_use_openmp(motes_device)
motes_add_cuda_runtime(motes_device)
