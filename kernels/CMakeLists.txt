# Only headers. Each engine compiles its own .cu file.
add_library(motes_kernels INTERFACE)
target_link_libraries(motes_kernels INTERFACE glm::glm)
