#include "engines/cyclone/migrations.hpp"

namespace motes::cyclone {

void migrate_from_version_3(const SavedWorld& world) {
    for (const FieldLayout& layout :
         {make_layout<double>("home", {2}), make_layout<double>("crown", {2}), make_layout<double>("roamed", {}),
          make_layout<double>("angle", {}), make_layout<std::int32_t>("next_poured", {}),
          make_layout<float>("land", {257, 257}), make_layout<float>("sculpted", {257, 257}),
          make_layout<float>("position", {StateSnapshot::inferred_size, 3}),
          make_layout<float>("velocity", {StateSnapshot::inferred_size, 3})}) {
        world.state.set_entry_layout(layout);
    }
}

} // namespace motes::cyclone
