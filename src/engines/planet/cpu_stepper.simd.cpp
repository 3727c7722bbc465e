#include "engines/planet/cpu_stepper.hpp"

#include "kernels/simd/int16_vector.hpp"

namespace motes::planet {
namespace {

using simd::Int16Vector;

void process_row(const UpdateCell& pass, int y) {
    const auto& [world, constants] = pass;
    const UpdateSeeds seeds(constants, y);
    std::array<std::int16_t, max_size> events;
    for (int x = 0; x < world.size; x += Int16Vector::lane_count) {
        update_fields(Accessor<Int16Vector>(world, x, y), world, constants, seeds).store(&events[x]);
    }
    for (int x = 0; x < world.size; x += Int16Vector::lane_count) {
        for (std::uint32_t lane_mask = (Int16Vector(0) < Int16Vector::load(&events[x])).get_lane_mask(); lane_mask != 0;
             lane_mask &= lane_mask - 1) {
            const int column = x + __builtin_ctz(lane_mask);
            apply_cell_events(ScalarAccessor(world, column, y), world, constants, seeds, events[column]);
        }
    }
}

template <class Pass> void process_row(const MoveCell<Pass>& pass, int y) {
    const std::uint64_t row_seed = compute_row_seed(pass.constants, Pass::random_stream, y);
    for (int x = 0; x < pass.world.size; x += Int16Vector::lane_count) {
        Pass::process_cell(Accessor<Int16Vector>(pass.world, x, y), pass.world, pass.constants, row_seed);
    }
}

// The row functions copy their arguments, so the compiler can prove that stores do not alias them.
template <class Pass> [[gnu::flatten]] void run_pass(const PlanetView& world, const TickConstants& constants, int y) {
    process_row(Pass{world, constants}, y);
}

[[gnu::flatten]] void shade_pixel_row(const ShadePixel& shared_kernel, int pixel_row) {
    const ShadePixel kernel = shared_kernel;
    for (int column = 0, column_count = kernel.grid.get_column_count(); column < column_count; ++column) {
        kernel(column, pixel_row);
    }
}

} // namespace

template <Isa> CpuStepper CpuStepper::create() {
    return []<class... Pass>(std::type_identity<std::tuple<Pass...>>) {
        return CpuStepper{{run_pass<Pass>...}, shade_pixel_row};
    }(std::type_identity<TickPasses>());
}

template CpuStepper CpuStepper::create<simd::compiled_isa>();

} // namespace motes::planet
