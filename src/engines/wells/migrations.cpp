#include "engines/wells/migrations.hpp"

namespace motes::wells {

std::vector<Migration> create_migrations() {
    const auto set_entry_layouts = [](const SavedWorld& world) {
        constexpr std::size_t row_count = StateSnapshot::inferred_size;
        world.state.set_entry_layout(make_layout<double>("wells", {row_count, 4}));
        for (const char* name : {"x", "y", "velocity_x", "velocity_y"}) {
            world.state.set_entry_layout(make_layout<float>(name, {row_count}));
        }
        world.state.set_entry_layout(make_layout<std::int64_t>("trails", {row_count, 2}));
        world.state.set_entry_layout(make_layout<float>("trail_points", {row_count, 2}));
    };
    return {{3, set_entry_layouts}};
}

} // namespace motes::wells
