#include "engines/registry.hpp"

#include "engine_headers.hpp" // CMake writes it.

namespace motes {

const Engines& registered_engines() {
    static const Engines engines{
        lattice::describe(), cyclone::describe(), planet::describe(), wells::describe(), forces::describe(),
    };
    return engines;
}

} // namespace motes
