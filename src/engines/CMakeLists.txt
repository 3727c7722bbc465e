motes_add_module(engines SOURCES registry.cpp DEPENDS motes_engine)

# The window opens with the first engine.
motes_register_engines(motes_engines
    lattice
    cyclone
    planet
    wells
    forces
)
