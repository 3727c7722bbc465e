#pragma once

#include "device/buffer.hpp"
#include "engine/engine.hpp"
#include "engines/planet/materials.hpp"
#include "engines/planet/parameters.hpp"

namespace motes::planet {

struct PlanetState {
    Stream& stream;
    Random random;
    MaterialRegistry registry;
    Buffer<MaterialTable> material_table{stream, std::span(&registry.get_table(), 1)};
    Buffer<int> material_counts{stream, std::size_t{counter_band_count} * LookupTable::capacity};
    Buffer<std::int16_t> plane_memory;
    PlanetView world{};
    Parameters parameters;
    Tick tick = 0;

    /// Replaces the planes with a new world. If the allocation fails, the state is unchanged.
    void generate_world(const Parameters& new_parameters);
    void recount_materials();
    FieldList get_fields();

    /// Waits for the stream. `first_cell` is in device memory, as in `upload_row`.
    std::vector<std::int16_t> download_row(const std::int16_t* first_cell, int cell_count) const {
        return plane_memory.download_range(first_cell - plane_memory.data(), cell_count);
    }
    void upload_row(const std::int16_t* first_cell, std::span<const std::int16_t> values) {
        plane_memory.upload(values, first_cell - plane_memory.data());
    }

    /// Calls `sink` with vectors of `convert(value)` for consecutive rows of `plane`.
    void download_plane(std::int16_t* plane, const auto& convert, const auto& sink) const {
        const PitchedGrid grid(plane, world.size, world.size, world.pitch);
        std::vector<decltype(convert(Int16Scalar()))> values;
        download_grids(stream, {&grid, 1}, [&](std::span<const std::byte> chunk) {
            values.resize(chunk.size() / sizeof(std::int16_t));
            const auto* first = reinterpret_cast<const std::int16_t*>(chunk.data());
            std::transform(first, first + values.size(), values.begin(), convert);
            sink(values);
        });
    }
};

std::size_t estimate_memory(const ValueMap& parameters);

} // namespace motes::planet
