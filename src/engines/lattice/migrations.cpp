#include "engines/lattice/migrations.hpp"

#include "base/format.hpp"
#include "engines/lattice/state.hpp"

namespace motes::lattice {
namespace {

void migrate_from_version_3(const SavedWorld& world) {
    StateSnapshot& state = world.state;
    const Parameters parameters = get_parameter_schema().read_values(world.parameters);
    const ScalarType real_type = parameters.precision == Precision::float32 ? ScalarType::float32 : ScalarType::float64;
    const FieldShape light_shape = get_light_shape(parameters);
    const auto set_material_layouts = [&](const std::string& prefix, const FieldShape& shape) {
        state.set_entry_layout({prefix + "kind", ScalarType::uint8, shape});
        state.set_entry_layout({prefix + "angle", ScalarType::uint16, shape});
        state.set_entry_layout({prefix + "depth", ScalarType::uint8, shape});
    };
    state.set_entry_layout({"light", real_type, light_shape});
    state.set_entry_layout({"stock", real_type, {light_shape[4], light_shape[5]}});
    state.set_entry_layout({"staged_kinds", ScalarType::uint8, {StateSnapshot::inferred_size}});
    set_material_layouts("", {light_shape[4], light_shape[5]});

    const std::vector size = state.read_values<std::uint32_t>("uncropped_size");
    if (size.size() != 2) {
        reject_field("uncropped_size", format_text("has {} values, expected 2", size.size()));
    }
    state.remove_entry("uncropped_size");
    set_material_layouts("uncropped_", {size[1], size[0]});

    // There were 16 detector readings, or none in a world with no `staged_kinds`. Format 4 has 18.
    std::vector ledger = state.read_values<double>("ledger");
    ledger.resize(ledger.size() == 6 || ledger.size() == 22 ? 24 : ledger.size());
    state.remove_entry("ledger");
    state.add_entry(make_layout<double>("ledger", {ledger.size()}),
                    [&](const ChunkSink& sink) { send_values(sink, ledger); });
}

} // namespace

std::vector<Migration> get_migrations() {
    return {{3, migrate_from_version_3}};
}

} // namespace motes::lattice
