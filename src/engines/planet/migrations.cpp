#include "engines/planet/migrations.hpp"

namespace motes::planet {

void migrate_from_format_3(const SavedWorld& world) {
    const FieldShape shape(2, static_cast<std::size_t>(std::get<double>(world.parameters.at("size"))));
    world.state.set_entry_layout(make_layout<std::uint8_t>("material", shape));
    world.state.set_entry_layout(make_layout<std::uint8_t>("carrier", shape));
    world.state.set_entry_layout(make_layout<std::int16_t>("temperature", shape));
    world.state.set_entry_layout(make_layout<std::int16_t>("head", shape));
}

} // namespace motes::planet
