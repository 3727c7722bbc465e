#include "base/format.hpp"
#include "graphics/view_transform.hpp"
#include "kernels/cyclone/heightfield.hpp"
#include "storage/scene_loader.hpp"
#include "tests/support/cuda_emulator.hpp"
#include "tests/support/state_comparison.hpp"
#include "tests/support/test_helpers.hpp"

#include <glm/geometric.hpp>
#include <gmock/gmock.h>
#include <numbers>

namespace motes::testing {
namespace {

using Point = glm::dvec3;

std::vector<Point> read_points(const Simulation& simulation, const std::string& name) {
    const ExportedGrid rows(simulation, name);
    std::vector<Point> result;
    result.reserve(rows.get_height());
    for (int row = 0; row < rows.get_height(); ++row) {
        result.emplace_back(rows(0, row), rows(1, row), rows(2, row));
    }
    return result;
}

Simulation create_cyclone(const std::string& parameters, const std::string& actions = "") {
    return run_test_scene(format_text("engine = 'cyclone'\nparams = {{ {} }}\nactions = [{}]", parameters, actions), 0);
}

const std::string windless_parameters = "strength = 0, drag = 0, rebirth = false, wander = 0, ";

/// The exported triangles in double precision. The class does not assume how the cells are split.
class ReferenceMesh {
public:
    explicit ReferenceMesh(const Simulation& simulation)
        : vertices_(read_points(simulation, "vertices")), buckets_(std::size_t{129} * 129) {
        for (const Point& corners : read_points(simulation, "triangles")) {
            const auto get_vertex = [&](int corner) { return vertices_[static_cast<std::size_t>(corners[corner])]; };
            buckets_[get_bucket_index((get_vertex(0) + get_vertex(1) + get_vertex(2)) / 3.0)].push_back(
                {get_vertex(0), get_vertex(1), get_vertex(2)});
        }
    }

    double get_clearance(const Point& point) const {
        for (const auto& [a, b, c] : buckets_.at(get_bucket_index(glm::clamp(point, -63.9, 63.9)))) {
            const auto get_signed_area = [&](const Point& p, const Point& q) {
                return glm::cross(p - point, q - point).y;
            };
            if (const Point weights(get_signed_area(b, c), get_signed_area(c, a), get_signed_area(a, b));
                std::min({weights.x, weights.y, weights.z}) >= 0) {
                return point.y - glm::dot(weights, Point(a.y, b.y, c.y)) / (weights.x + weights.y + weights.z);
            }
        }
        return -1e9;
    }

    double get_min_clearance(const std::vector<Point>& positions) const {
        double min_clearance = 1e9;
        for (const Point& position : positions) {
            min_clearance = std::min(min_clearance, get_clearance(position));
        }
        return min_clearance;
    }

private:
    static std::size_t get_bucket_index(const Point& point) {
        return static_cast<std::size_t>(point.z + 64) * 129 + static_cast<std::size_t>(point.x + 64);
    }

    std::vector<Point> vertices_;
    std::vector<std::vector<std::array<Point, 3>>> buckets_;
};

TEST(CycloneForces, MatchReferenceSumOverAllSegments) {
    for (const auto& [inflow, range, extra_parameters] :
         {std::tuple(0.0, 10.0, "segments = 64"), std::tuple(60.0, 9.0, "segments = 256, height = 60"),
          std::tuple(0.0, 3.0, "segments = 1024, tilt = 50, tilt_towards = 70")}) {
        Simulation simulation =
            create_cyclone(format_text("particles = 3000, start = 'funnel', terrain = 'flat', gravity = 0, drag = 0, "
                                       "rebirth = false, inflow = {}, range = {}, {}",
                                       inflow, range, extra_parameters));
        const std::vector<Point> helix = read_points(simulation, "helix");
        const std::vector<Point> positions = read_points(simulation, "position");
        simulation.advance_ticks(1);
        const std::vector<Point> velocities = read_points(simulation, "velocity");
        double max_force = 0;
        double max_error = 0;
        for (std::size_t id = 0; id < positions.size(); ++id) {
            Point force(0.0);
            for (std::size_t front = 1; front < helix.size(); ++front) {
                const Point vector = helix[front] - helix[front - 1];
                const double angle = std::atan2(vector.z, vector.x) + inflow * std::numbers::pi / 180;
                const double planar_length = std::hypot(vector.x, vector.z);
                const double falloff =
                    std::max(0.0, 1 - std::pow(glm::distance(positions[id], helix[front]) / range, 2));
                force += 18 * falloff * falloff *
                         Point(planar_length * std::cos(angle), vector.y, planar_length * std::sin(angle));
            }
            max_force = std::max(max_force, glm::length(force));
            max_error =
                positions[id].y > 0.5 ? std::max(max_error, glm::distance(velocities[id] * 60.0, force)) : max_error;
        }
        EXPECT_GT(max_force, 10);
        EXPECT_LT(max_error, 1e-4 * max_force) << extra_parameters;
    }
}

TEST(CycloneHelix, PointsMatchClosedFormAfterMoveScaleTiltAndSpin) {
    Simulation simulation =
        create_cyclone("particles = 1, terrain = 'flat', wander = 0, scale = 0.5", "{ tool = 'move', at = [10, -20] }");
    simulation.advance_ticks(30);
    const std::vector<Point> helix = read_points(simulation, "helix");
    ASSERT_EQ(helix.size(), 65);
    for (int index = 0; index <= 64; ++index) {
        const double radius = (1.5 + 10.5 * std::pow(index / 64.0, 1.5)) / 2;
        const double angle = 1.5 + index * std::numbers::pi / 4;
        EXPECT_LT(glm::distance(helix[index],
                                {10 + radius * std::cos(angle), 22.0 * index / 64, -20 + radius * std::sin(angle)}),
                  1e-4);
    }
    simulation.apply_action({.values = {{"tilt", 30.0}, {"tilt_towards", 90.0}, {"top_radius", 0.0}}});
    EXPECT_LT(glm::distance(read_points(simulation, "helix").back(), {10, 11 * std::sqrt(3), -9}), 1e-4);
}

TEST(CycloneTerrain, FreeFallMatchesClosedForm) {
    Simulation simulation = create_cyclone(windless_parameters + "particles = 1, terrain = 'flat'",
                                           "{ tool = 'dust', at = [5, 7], height = 100 }");
    const Point initial = read_points(simulation, "position")[0];
    simulation.advance_ticks(180);
    EXPECT_LT(glm::distance(read_points(simulation, "position")[0], initial - Point(0, 9.81 * 9 / 2, 0)), 1e-3);
    EXPECT_NEAR(read_points(simulation, "velocity")[0].y, -9.81 * 3, 1e-3);
    simulation.advance_ticks(180);
    EXPECT_LT(glm::distance(read_points(simulation, "position")[0], {5, 0, 7}), 2e-3);
    EXPECT_EQ(get_stat(simulation, "aloft"), 0);
}

TEST(CycloneTerrain, ParticleOnSlopeAcceleratesAtGTimesSine) {
    for (const double relief : {0.2, 1.0, 3.0}) {
        Simulation simulation =
            create_cyclone(format_text("{}particles = 50, terrain = 'ramp', relief = {}", windless_parameters, relief));
        const std::vector<Point> initial = read_points(simulation, "position");
        simulation.advance_ticks(120);
        const double angle = std::atan(0.25 * relief);
        const Point velocity = 9.81 * std::sin(angle) * 2 * Point(std::cos(angle), -std::sin(angle), 0);
        const std::vector<Point> end = read_points(simulation, "position");
        const std::vector<Point> velocities = read_points(simulation, "velocity");
        for (std::size_t id = 0; id < initial.size(); ++id) {
            EXPECT_LT(glm::distance(velocities[id], velocity), 1e-3 * glm::length(velocity));
            EXPECT_LT(glm::distance(end[id] - initial[id], velocity), 2e-3 * glm::length(velocity));
        }
    }
}

TEST(CycloneTerrain, ParticlesStayAboveMeshUnderExtremeForces) {
    const std::string spike_action =
        "{ tool = 'raise', shape = 'box', from = [-64, -64], to = [64, 64], density = 0.3, amount = 40 }";
    const std::string extreme_parameters =
        "particles = 3000, strength = 200, drag = 0, inflow = 0, gravity = 100, range = 40, ";
    for (const auto& [parameters, actions] :
         {std::pair(extreme_parameters + "terrain = 'canyon', relief = 3, rebirth = false", std::string()),
          std::pair(extreme_parameters + "start = 'funnel'", spike_action),
          std::pair(extreme_parameters + "tilt = 80", std::string("{ tool = 'move', at = [64, -64] }"))}) {
        SCOPED_TRACE(parameters);
        Simulation simulation = create_cyclone(parameters, actions);
        for (int iteration = 0; iteration < 4; ++iteration) {
            simulation.apply_action(
                {.tool = "raise",
                 .values = {{"at", Vec2(60, -60) * (iteration / 3.0)}, {"radius", 12.0}, {"amount", 30.0}}});
            const ReferenceMesh mesh(simulation);
            for (int sample_index = 0; sample_index < 3; ++sample_index, simulation.advance_ticks(7)) {
                ASSERT_GE(mesh.get_min_clearance(read_points(simulation, "position")), 0);
            }
        }
    }
}

TEST(CycloneTerrain, FastParticleDoesNotTunnelThroughThinRidge) {
    using cyclone::Heightfield;
    std::vector<float> heights(std::size_t{cyclone::vertices_per_side} * cyclone::vertices_per_side);
    for (int row = 0; row < cyclone::vertices_per_side; ++row) {
        heights[row * cyclone::vertices_per_side + cyclone::cells_per_side / 2] = 30;
    }
    const Random random(5);
    for (std::uint64_t trial = 0; trial < 2000; ++trial) {
        const auto sample_uniform = [&](double low, double high, std::uint64_t draw) {
            return low + (high - low) * random.derive_stream(trial).get_uniform(draw);
        };
        const Vec3 from(sample_uniform(-8, -1, 0), sample_uniform(0.1, 29, 1), sample_uniform(-5, 5, 2));
        const Vec3 displacement(16, 0, sample_uniform(-16, 16, 3));
        const cyclone::Particle end =
            Heightfield{heights.data()}.resolve_swept_contacts(from, {from + displacement, displacement * 60.0F});
        EXPECT_LT(end.position.x, 0.01);
        EXPECT_NEAR(end.position.z, from.z + displacement.z, 1e-3) << "the particle must slide along the ridge";
    }
}

TEST(CycloneParticles, EmissionUsesConsecutiveIdsAndSortingPreservesIds) {
    Simulation simulation = create_cyclone(windless_parameters + "particles = 40000, terrain = 'flat'");
    simulation.advance_ticks(2);
    const std::vector<Point> before = read_points(simulation, "position");
    simulation.apply_action({.tool = "dust", .values = {{"at", Vec2(30, 30)}, {"radius", 2.0}, {"share", 0.875}}});
    simulation.advance_ticks(30);
    const std::vector<Point> after = read_points(simulation, "position");
    for (std::size_t id = 0; id < after.size(); ++id) {
        ASSERT_TRUE(id < 35'000 ? std::hypot(after[id].x - 30, after[id].z - 30) <= 2.001 : after[id] == before[id])
            << id;
    }
    EXPECT_EQ(get_stat(simulation, "aloft"), 0.875);
}

TEST(CycloneParticles, ExcessiveCountIsRejectedAndStateIsUnchanged) {
    Simulation simulation(parse_test_scene("engine = 'cyclone'\nparams.particles = 10"),
                          std::make_shared<CudaEmulator>());
    const std::uint64_t before = simulation.compute_hash();
    EXPECT_THAT(capture_input_error([&] { simulation.apply_action({.values = {{"particles", 2e9}}}); }),
                ::testing::HasSubstr("GiB of memory"));
    EXPECT_EQ(simulation.compute_hash(), before);
}

TEST(CycloneState, RestoreIsExactAcrossBatchesAndParticleOrders) {
    // The count is one batch of a field, one chunk and part of another.
    Simulation simulation = create_cyclone("particles = 1_081_400, segments = 4, start = 'funnel'");
    const Checkpoint unsorted = simulation.capture_checkpoint(1U << 30U);
    const std::vector<ExportedArray> expected = export_state(simulation);
    simulation.advance_ticks(1);

    const Checkpoint sorted = simulation.capture_checkpoint(1U << 30U);
    EXPECT_TRUE(
        compare_states(Simulation(simulation.get_scene(), std::make_shared<CudaEmulator>(), &sorted), simulation));
    simulation.restore_checkpoint(unsorted, {});
    EXPECT_TRUE(compare_arrays(export_state(simulation), expected));
}

/// Restores a state in which element `index` of the field `name` is `value`, and returns the error message.
template <class T>
std::string get_restore_error(const std::shared_ptr<Device>& device, const std::string& name, std::size_t index,
                              T value) {
    const Simulation simulation = create_cyclone("particles = 10");
    Checkpoint checkpoint = simulation.capture_checkpoint(1U << 30U);
    std::vector<T> values = checkpoint.state->read_values<T>(name);
    values.at(index) = value;
    FieldList fields = simulation.get_fields();
    std::ranges::find(fields, name, [](const Field& field) { return field.layout.name; })->read_chunks =
        [&](const ChunkSink& sink) { send_values(sink, values); };
    const auto state = std::make_shared<StateSnapshot>(1U << 30U);
    state->capture_fields(fields);
    checkpoint.state = state;
    return capture_input_error([&] { Simulation(simulation.get_scene(), device, &checkpoint); });
}

TEST(CycloneState, RangeErrorNamesTheField) {
    const auto has_field_name = [](const char* name) {
        return ::testing::HasSubstr("field " + quote_text(name) + " has");
    };
    for (const auto& device : {create_cpu_device(), std::shared_ptr<Device>(std::make_shared<CudaEmulator>())}) {
        for (const char* name : {"home", "crown", "roamed", "angle"}) {
            EXPECT_THAT(get_restore_error(device, name, 0, 2e12), has_field_name(name));
        }
        for (const char* name : {"land", "sculpted", "position", "velocity"}) {
            EXPECT_THAT(get_restore_error(device, name, 27, -2001.0F), has_field_name(name));
            EXPECT_THAT(get_restore_error(device, name, 28, NAN), has_field_name(name));
        }
        EXPECT_THAT(get_restore_error(device, "next_poured", 0, 10), has_field_name("next_poured"));
        EXPECT_THAT(get_restore_error(device, "position", 29, 64.5F), has_field_name("position"));
        EXPECT_EQ(get_restore_error(device, "position", 28, 1e9F), "(no InputError)");
    }
}

TEST(CycloneRendering, HillOccludesParticlesAndPickingHitsTerrain) {
    Simulation simulation = create_cyclone("particles = 5000, terrain = 'flat', storm = 0");
    const ViewRequest request{"sprites", {}, {320, 200}};
    EXPECT_EQ(build_single_frame(simulation, request).sprites.size(), 5000);
    simulation.apply_action({.tool = "raise", .values = {{"at", Vec2(0, 25)}, {"radius", 15.0}, {"amount", 14.0}}});
    const Frame frame = build_single_frame(simulation, request);
    EXPECT_EQ(frame.sprites.size(), 0);
    const ViewTransform transform(frame.geometry, request.camera, request.size);
    for (const Vec2 position : {Vec2(0, 31), Vec2(-28, 0), Vec2(35, -20)}) {
        EXPECT_LT(glm::distance(transform.to_world(transform.to_pixels(position)), position), 0.1);
    }
}

using CycloneScenes = SlowTest;

void expect_funnel_shape(const Simulation& simulation) {
    const std::vector<Point> positions = read_points(simulation, "position");
    const std::vector<Point> velocities = read_points(simulation, "velocity");
    const double base_height = read_points(simulation, "helix")[0].y;
    // Each slice is measured from its own center, because the funnel leans.
    std::map<int, std::vector<std::size_t>> slices;
    for (std::size_t id = 0; id < positions.size(); ++id) {
        slices[static_cast<int>((positions[id].y - base_height + 2) / 4)].push_back(id);
    }
    std::map<int, double> widths;
    int aloft_count = 0;
    int corotating_count = 0;
    for (const auto& [slice, ids] : slices) {
        Point center(0.0);
        for (const std::size_t id : ids) {
            center += positions[id] / static_cast<double>(ids.size());
        }
        for (const std::size_t id : slice > 0 ? ids : std::vector<std::size_t>()) {
            const Point radial = positions[id] - center;
            widths[slice] += std::hypot(radial.x, radial.z) / static_cast<double>(ids.size());
            corotating_count += radial.x * velocities[id].z > radial.z * velocities[id].x ? 1 : 0;
            ++aloft_count;
        }
    }
    EXPECT_GE(aloft_count, 0.5 * static_cast<double>(positions.size()));
    EXPECT_NEAR(get_stat(simulation, "aloft"), aloft_count / static_cast<double>(positions.size()), 0.03);
    EXPECT_GE(widths[8], 1.5 * std::max(widths[2], widths[3]));
    EXPECT_GE(corotating_count, 0.95 * aloft_count);
}

TEST_F(CycloneScenes, TornadoKeepsFunnelShapeForOneMinute) {
    for (const char* wander : {"wander=0", "wander=1"}) {
        SCOPED_TRACE(wander);
        Scene scene = load_scene("cyclone", get_registered_engines());
        scene.apply_overrides({"particles=30000"});
        scene.apply_overrides({wander});
        Simulation simulation = create_simulation(scene);
        simulation.advance_ticks(3600);
        expect_funnel_shape(simulation);
    }
}

TEST_F(CycloneScenes, BareHelixLeavesFewParticlesAloft) {
    Scene scene = load_scene("bare-helix", get_registered_engines());
    scene.apply_overrides({"particles=5000"});
    Simulation simulation = create_simulation(scene);
    simulation.advance_ticks(1800);
    EXPECT_LT(get_stat(simulation, "aloft"), 0.05);
}

} // namespace
} // namespace motes::testing
