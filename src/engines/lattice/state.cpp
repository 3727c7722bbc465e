#include "engines/lattice/state.hpp"

#include "engines/lattice/cpu_stepper.hpp"
#include "engines/lattice/gpu_stepper.hpp"

namespace motes::lattice {

AnyGrids State::create_grids(const Parameters& grid_parameters, const HostMaterialGrid& host_grid, Tick tick) const {
    const auto create_typed_grids = [&]<class Real>() -> AnyGrids {
        const CellRect bounds = grid_parameters.get_cell_bounds();
        Grids<Real> result{
            {stream, grid_parameters, tick}, {stream, grid_parameters, materials, host_grid}, {stream, bounds, 1}};
        if (stream.get_device().is_cpu()) {
            result.stepper = std::make_unique<CpuStepper<Real>>(stream.get_cpu_config());
        } else {
            result.stepper = std::make_unique<GpuStepper<Real>>(stream, bounds);
        }
        return result;
    };
    return grid_parameters.precision == Precision::float32 ? create_typed_grids.operator()<float>()
                                                           : create_typed_grids.operator()<double>();
}

FieldShape get_light_shape(const Parameters& parameters) {
    const Axes axes(parameters);
    const std::array sizes{axes.get_size(Axes::types), axes.get_size(Axes::bands), axes.get_size(Axes::speeds),
                           parameters.direction_count, parameters.height,          parameters.width};
    return {sizes.begin(), sizes.end()};
}

std::uint8_t State::find_material_id(const std::string& tool) const {
    const auto material = std::ranges::find(materials, tool, &Material::name);
    return static_cast<std::uint8_t>(material == materials.end() ? 0 : material - materials.begin() + 1);
}

FieldList State::get_fields() {
    return visit_grids([&]<class Real>(Grids<Real>& typed_grids) {
        const FieldShape shape = get_light_shape(parameters);
        LightField<Real>& light = typed_grids.field;
        // Sums each `group_size` consecutive channels over their directions.
        const auto make_sum_field = [&](const char* name, const FieldShape& sum_shape, std::size_t group_size) {
            return make_derived_field(make_layout<Real>(name, sum_shape), [&light, group_size](const ChunkSink& sink) {
                for (std::size_t first = 0; first < light.get_channels().size(); first += group_size) {
                    send_values(sink, light.sum_cell_magnitudes(light.get_layout().get_cell_bounds(),
                                                                light.get_channels().subspan(first, group_size)));
                }
            });
        };
        FieldList fields{light.get_field(shape), ledger.get_field(),
                         make_sum_field("magnitude", {shape[4], shape[5]}, light.get_channels().size())};
        fields.append_range(typed_grids.material_grid.get_fields());
        if (light.get_channels().size() > 1) {
            fields.push_back(make_sum_field("channels", {shape[0], shape[1], shape[2], shape[4], shape[5]}, 1));
        }
        return fields;
    });
}

} // namespace motes::lattice
