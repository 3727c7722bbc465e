#include "engines/forces/migrations.hpp"

namespace motes::forces {

std::vector<Migration> create_migrations() {
    const auto set_entry_layouts = [](const SavedWorld& world) {
        for (const char* name : {"cells", "home", "selection"}) {
            world.state.set_entry_layout(make_layout<std::int64_t>(name, {StateSnapshot::inferred_size, 2}));
        }
        world.state.set_entry_layout(make_layout<std::uint8_t>("pieces", {StateSnapshot::inferred_size, 3}));
    };
    return {{3, set_entry_layouts}};
}

} // namespace motes::forces
