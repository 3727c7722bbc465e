#include "engines/planet/state.hpp"

#include "base/format.hpp"
#include "base/text.hpp"
#include "device/launch.hpp"
#include "kernels/planet/generation.hpp"

namespace motes::planet {
namespace {

constexpr auto plane_count = plane_table.size() + std::ranges::count_if(plane_table, &PlaneSpec::is_double_buffered);

/// Row alignment in cells: the size of the widest SIMD vector and of a cache line.
constexpr int alignment = 32;

/// The wall padding after one row is also the padding before the next row.
int compute_pitch(int size) {
    return divide_up(size + 1, alignment) * alignment;
}

/// The stride includes two wall rows above and below, which `blend_gases` reads. Planes are staggered by five cache
/// lines, so that they do not map to the same cache sets.
std::size_t compute_plane_stride(int size) {
    constexpr int page_size = 2048;
    return divide_up(compute_pitch(size) * (size + 4), page_size) * page_size + 5 * alignment;
}

/// Returns a field whose elements are `convert(value)` for each value of `plane`.
Field make_converted_field(const PlanetState& state, const char* name, std::int16_t* plane, auto convert,
                           FieldOptions options, decltype(Field::write_chunks) write_chunks = {}) {
    return {make_layout<decltype(convert(Int16Scalar()))>(name, FieldShape(2, state.world.size)), options,
            [&state, plane, convert](const ChunkSink& sink) {
                state.download_plane(plane, convert, [&](const auto& values) { send_values(sink, values); });
            },
            std::move(write_chunks)};
}

void restore_materials(const PlanetState& state, const ChunkSource& source) {
    const PitchedGrid grid(state.world["cell"], state.world.size, state.world.size, state.world.pitch);
    const auto& transitions = state.registry.get_table().transitions;
    upload_grids(state.stream, {&grid, 1}, [&](std::span<std::byte> chunk) {
        std::ranges::transform(receive_values<std::uint8_t>(source, chunk.size() / sizeof(std::int16_t)),
                               reinterpret_cast<std::int16_t*>(chunk.data()),
                               [&](int id) { return transitions[state.registry.get_rank(id)].cell; });
    });
}

/// Converts each restored cell that has a carrier to a bubble. Few rows have any.
void restore_carriers(PlanetState& state, const ChunkSource& source) {
    for (int y = 0; y < state.world.size; ++y) {
        const std::vector ids = receive_values<std::uint8_t>(source, state.world.size);
        if (std::ranges::max(ids) == 0) {
            continue;
        }
        std::vector cells = state.download_row(&state.world.at("cell", 0, y), state.world.size);
        for (int x = 0; x < state.world.size; ++x) {
            const int liquid_rank = state.registry.get_rank(ids[x]);
            const int carried_rank = get_content_rank(cells[x]);
            if (ids[x] != 0 &&
                (state.registry.get_keys(liquid_rank).state != State::liquid || carried_rank > max_carried_rank)) {
                reject_field("carrier",
                             format_text("has id {} at ({}, {}), which cannot carry that cell", ids[x], x, y));
            }
            cells[x] = ids[x] == 0 ? cells[x] : make_bubble(liquid_rank, carried_rank).value();
        }
        state.upload_row(&state.world.at("cell", 0, y), cells);
    }
}

} // namespace

std::size_t estimate_memory(const ValueMap& parameters) {
    const int size = get_parameter_schema().read_values(parameters).size;
    return plane_count * compute_plane_stride(size) * sizeof(std::int16_t);
}

void PlanetState::generate_world(const Parameters& new_parameters) {
    const int size = new_parameters.size;
    plane_memory = Buffer<std::int16_t>(stream, plane_count * compute_plane_stride(size));
    world = {.size = size,
             .pitch = compute_pitch(size),
             .height_units_per_cell = 85'000 / size, // The corners, at 0.71 * size, fit below max_height.
             .materials = material_table.data(),
             .material_counts = material_counts.data()};
    for (std::size_t plane = 0, offset = 2 * world.pitch; plane < plane_table.size(); ++plane) {
        world.current.pointers[plane] = plane_memory.data() + offset;
        offset += plane_table[plane].is_double_buffered ? compute_plane_stride(size) : 0;
        world.intermediate.pointers[plane] = plane_memory.data() + offset;
        offset += compute_plane_stride(size);
    }
    const auto find_rank = [&](const char* name) { return registry.find_rank(name); };
    const GeneratorMaterials ranks{find_rank("core"), find_rank("magma"), find_rank("rock"), find_rank("dirt"),
                                   find_rank("sand"), find_rank("grass"), find_rank("seed"), find_rank("water"),
                                   find_rank("air"),  find_rank("cloud")};
    for_each_cell(stream, {0, -2, world.pitch, size + 2}, FillDefaultValues{world});
    for_each_cell(stream, world.get_bounds(), ComputeGravityField{world, new_parameters.gravity});
    for_each_cell(stream, world.get_bounds(),
                  GeneratePlanet{world, ranks, new_parameters.start == InitialState::empty, new_parameters.volcanoes,
                                 static_cast<unsigned>(random.get_bits(1))});
    recount_materials();
}

void PlanetState::recount_materials() {
    material_counts.fill_zero();
    for_each_index(stream, world.size, CountRowMaterials{world});
}

FieldList PlanetState::get_fields() {
    const auto get_material_id = [this](Int16Scalar cell) { return registry.get_id(get_content_rank(cell)); };
    const auto get_carrier_id = [this](Int16Scalar cell) -> std::uint8_t {
        return is_bubble(cell) ? registry.get_id(get_rank(cell).value()) : 0;
    };
    const auto to_kelvin = [](Int16Scalar value) { return static_cast<float>(value.value()) / units_per_kelvin; };
    const double max_id = registry.size() - 1;
    FieldList fields{
        make_converted_field(
            *this, "material", world["cell"], get_material_id, {.is_dumped = true, .max = max_id},
            [this](const FieldShape&, const ChunkSource& source) { restore_materials(*this, source); }),
        make_converted_field(*this, "carrier", world["cell"], get_carrier_id, {.max = max_id},
                             [this](const FieldShape&, const ChunkSource& source) { restore_carriers(*this, source); }),
        make_converted_field(*this, "temperature", world["temperature"], to_kelvin,
                             {.role = FieldRole::derived, .is_dumped = true}),
        make_text_field("materials.txt", [this] { return join_text(registry.get_names(), "\n") + "\n"; })};
    for (std::size_t plane = 0; plane < plane_table.size(); ++plane) {
        if (const PlaneSpec& spec = plane_table[plane]; spec.is_saved) {
            const auto default_value = spec.is_required ? std::nullopt : std::optional<double>(spec.default_value);
            fields.push_back(make_grid_field(
                spec.name, stream, world.current.pointers[plane], world.size, world.size, world.pitch,
                {.is_dumped = spec.is_dumped, .min = static_cast<double>(spec.min), .default_value = default_value}));
        }
    }
    return fields;
}

} // namespace motes::planet
