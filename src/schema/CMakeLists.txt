motes_add_module(schema
    SOURCES action.cpp setting.cpp shapes.cpp
    DEPENDS motes_base motes_kernels)
