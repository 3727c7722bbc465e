#include "gui/thread/simulation_thread.hpp"
#include "tests/support/cuda_emulator.hpp"
#include "tests/support/test_helpers.hpp"

#include <future>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace motes::testing {
namespace {

using ::testing::HasSubstr;

Scene make_small_scene() {
    return parse_test_scene(R"(engine = "lattice"
        params = { width = 24, height = 16, directions = 8, edges = "wrap" }
        actions = [{ tool = "burst", at = [4, 4] }])");
}

Action make_fuel_action(double x) {
    return {.tool = "fuel", .values = {{"at", Vec2(x, 8)}, {"radius", 3.0}, {"density", 0.5}}};
}

DeviceSelector make_device_selector(const std::shared_ptr<Device>& gpu, DeviceChoice choice = DeviceChoice::automatic) {
    return {get_registered_engines(), choice, {.thread_count = 1}, [=](CpuConfig) { return gpu; }};
}

Workspace create_cpu_workspace() {
    return {get_registered_engines(), make_device_selector(nullptr, DeviceChoice::cpu), make_small_scene()};
}

Snapshot wait_for_snapshot(SimulationThread& simulation_thread, const std::function<bool(const Snapshot&)>& predicate) {
    for (const Clock::time_point start = Clock::now(); get_elapsed_seconds(start) < 60; std::this_thread::yield()) {
        if (std::optional<Snapshot> snapshot = simulation_thread.take_snapshot(); snapshot && predicate(*snapshot)) {
            return std::move(*snapshot);
        }
    }
    throw std::runtime_error("no snapshot satisfied the predicate within the timeout of 60 s");
}

TEST(DeviceSelector, AutoSelectsGpuThatMatchesCpu) {
    EXPECT_FALSE(make_device_selector(std::make_shared<CudaEmulator>()).select_device(make_small_scene())->is_cpu());
}

TEST(DeviceSelector, AutoSkipsIncorrectUndersizedOrFailedGpu) {
    const auto incorrect_gpu = std::make_shared<CudaEmulator>();
    const auto failed_gpu = std::make_shared<CudaEmulator>();
    incorrect_gpu->inject_wrong_result();
    failed_gpu->inject_device_failure();
    for (const auto& [gpu, reason] :
         {std::pair(incorrect_gpu, "differ"), std::pair(std::make_shared<CudaEmulator>(1000), "does not fit"),
          std::pair(failed_gpu, "injected failure")}) {
        DeviceSelector device_selector = make_device_selector(gpu);
        EXPECT_TRUE(device_selector.select_device(make_small_scene())->is_cpu());
        EXPECT_THAT(device_selector.take_warning(), HasSubstr(reason));
    }
}

TEST(Simulation, ScheduledResizeBeyondMemoryIsRejectedAtConstruction) {
    const Scene scene = parse_test_scene(R"(engine = "lattice"
        params = { width = 8, height = 8 }
        actions = [{ tick = 500, set = { width = 4096, height = 4096, directions = 256 } }])");
    EXPECT_THAT(capture_input_error([&] { Simulation(scene, std::make_shared<CudaEmulator>()); }),
                HasSubstr("needs 16.3 GiB of memory and 1.0 GiB is free"));
}

TEST(Simulation, RejectedActionPreservesStateAndActionLog) {
    Simulation simulation(make_small_scene(), std::make_shared<CudaEmulator>(1U << 20U));
    const std::uint64_t expected_hash = simulation.compute_hash();
    EXPECT_THAT(capture_input_error([&] { simulation.apply_action({.values = {{"width", 4096.0}}}); }),
                HasSubstr("memory"));
    EXPECT_THAT(capture_input_error([&] { simulation.apply_action({.tool = "fule"}); }),
                HasSubstr("did you mean 'fuel'?"));
    EXPECT_EQ(simulation.compute_hash(), expected_hash);
    EXPECT_EQ(simulation.get_parameters(), make_small_scene().parameters);
    EXPECT_EQ(simulation.get_scene().actions.size(), 1);
}

TEST(Workspace, ResetPreservesParametersAndIsUndoable) {
    Workspace workspace = create_cpu_workspace();
    workspace.apply_action({.values = {{"blur", false}}});
    workspace.apply_action(make_fuel_action(9));
    workspace.advance_ticks(5);
    const std::uint64_t expected_hash = workspace.get_simulation().compute_hash();

    workspace.reset_world();
    workspace.reset_world();
    EXPECT_EQ(workspace.get_simulation().get_tick(), 0);
    EXPECT_EQ(workspace.get_simulation().get_parameters().at("blur"), Value(false));
    workspace.undo();
    workspace.undo();
    EXPECT_EQ(workspace.get_simulation().compute_hash(), expected_hash);
}

TEST(Workspace, SwitchingEnginePreservesStateAndResizeIsUndoable) {
    Workspace workspace = create_cpu_workspace();
    workspace.advance_ticks(5);
    workspace.switch_engine("planet");
    workspace.apply_action({.tool = "wall", .values = {{"at", Vec2(9, 9)}}});
    workspace.apply_action({.values = {{"size", 128.0}}});
    EXPECT_EQ(get_stat(workspace.get_simulation(), "wall"), 0);
    workspace.switch_engine("lattice");
    EXPECT_EQ(workspace.get_simulation().get_tick(), 5);
    workspace.switch_engine("planet");
    workspace.undo();
    EXPECT_EQ(get_stat(workspace.get_simulation(), "wall"), 1);
}

TEST(Workspace, UndoRevertsEntireGesture) {
    Workspace workspace = create_cpu_workspace();
    const std::uint64_t expected_hash = workspace.get_simulation().compute_hash();
    workspace.apply_action(make_fuel_action(3), 7);
    workspace.advance_ticks(2);
    workspace.apply_action(make_fuel_action(9), 7);
    workspace.undo();
    EXPECT_EQ(workspace.get_simulation().compute_hash(), expected_hash);
    EXPECT_FALSE(workspace.get_timeline().can_undo());
}

TEST(Workspace, RejectedActionAfterSeekPreservesLaterActions) {
    Workspace workspace = create_cpu_workspace();
    workspace.advance_ticks(5);
    workspace.apply_action(make_fuel_action(9));
    const std::uint64_t expected_hash = workspace.get_simulation().compute_hash();
    workspace.get_timeline().seek_to_tick(0);
    EXPECT_THAT(capture_input_error([&] { workspace.apply_action({.tool = "fule"}); }), HasSubstr("did you mean"));
    workspace.advance_ticks(5);
    EXPECT_EQ(workspace.get_simulation().compute_hash(), expected_hash);
}

TEST(Workspace, SwitchingDevicePreservesHash) {
    Workspace workspace(get_registered_engines(),
                        make_device_selector(std::make_shared<CudaEmulator>(), DeviceChoice::cpu), make_small_scene());
    for (const DeviceChoice choice : {DeviceChoice::cuda, DeviceChoice::cpu, DeviceChoice::automatic}) {
        workspace.set_device_choice(choice);
        EXPECT_EQ(workspace.get_simulation().get_device().is_cpu(), choice == DeviceChoice::cpu);
        workspace.advance_ticks(workspace.get_timeline().get_pending_tick_count() + 9);
    }
    Simulation reference = create_simulation(make_small_scene());
    reference.advance_ticks(27);
    EXPECT_EQ(workspace.get_simulation().compute_hash(), reference.compute_hash());
}

TEST(Workspace, DeviceErrorResumesFromLastKeyframe) {
    const auto gpu = std::make_shared<CudaEmulator>();
    Workspace workspace(get_registered_engines(), make_device_selector(gpu, DeviceChoice::cuda), make_small_scene());
    workspace.advance_ticks(40);
    workspace.get_timeline().capture_snapshot_scene();
    workspace.advance_ticks(3);
    gpu->inject_device_failure();
    workspace.move_to_cpu();
    EXPECT_EQ(std::pair(workspace.get_simulation().get_tick(), workspace.get_timeline().get_pending_tick_count()),
              std::pair(Tick{40}, Tick{3}));
}

TEST(Workspace, KeyframesStayWithinBudgetAndReplacedStatesSpillToDisk) {
    constexpr std::size_t budget_bytes = 7 << 20;
    const TemporaryDirectory cache_directory;
    const Scene scene = parse_test_scene("engine = 'lattice'\nparams = { width = 200, height = 200, directions = 8 "
                                         "}\nactions = [{ tool = 'burst', at = [99, 99] }]");
    Workspace workspace(get_registered_engines(), make_device_selector(nullptr, DeviceChoice::cpu), scene,
                        budget_bytes);
    std::vector<std::uint64_t> hashes;
    for (int keyframe_count = 1; keyframe_count <= 6; ++keyframe_count) {
        for (int keyframe = 0; keyframe < keyframe_count; ++keyframe) {
            workspace.advance_ticks(3);
            workspace.get_timeline().capture_snapshot_scene();
            ASSERT_LE(workspace.get_keyframe_cache().get_memory_bytes(), budget_bytes);
        }
        hashes.push_back(workspace.get_simulation().compute_hash());
        workspace.reset_world();
    }
    for (; !hashes.empty(); hashes.pop_back()) {
        workspace.undo();
        EXPECT_EQ(workspace.get_simulation().compute_hash(), hashes.back())
            << "undo must restore the state without a replay";
    }
}

TEST(Workspace, ReplacedSaveSpillsToDiskAndIsRestoredByUndo) {
    const TemporaryDirectory cache_directory;
    const Simulation original = run_test_scene("engine = 'planet'\nparams.size = 400", 3);
    const Scene save = original.get_scene().slice_from_checkpoint(original.capture_checkpoint(1U << 30U));
    Workspace workspace(get_registered_engines(), DeviceSelector(get_registered_engines(), DeviceChoice::cpu, {}),
                        save);
    workspace.reset_world();
    EXPECT_GT(save.start_checkpoint->state->get_memory_bytes(), 0);
    workspace.open_scene(parse_test_scene("engine = 'planet'\nparams.size = 128"));
    EXPECT_EQ(save.start_checkpoint->state->get_memory_bytes(), 0);
    workspace.undo();
    EXPECT_EQ(workspace.get_simulation().compute_hash(), original.compute_hash());
}

TEST(Workspace, CancelingSeekRestoresOriginalState) {
    Workspace workspace = create_cpu_workspace();
    workspace.advance_ticks(50);
    workspace.get_timeline().capture_snapshot_scene();
    const std::uint64_t expected_hash = workspace.get_simulation().compute_hash();
    workspace.get_timeline().seek_to_tick(40);
    workspace.advance_ticks(5);
    EXPECT_EQ(workspace.get_timeline().get_pending_tick_count(), 35);
    workspace.get_timeline().cancel_seek();
    EXPECT_EQ(workspace.get_simulation().compute_hash(), expected_hash);
}

TEST(SimulationThread, DeviceErrorPreservesState) {
    const auto gpu = std::make_shared<CudaEmulator>();
    std::vector<std::string> errors;
    std::uint64_t hash = 0;
    {
        SimulationThread simulation_thread(
            Workspace(get_registered_engines(), make_device_selector(gpu, DeviceChoice::cuda), make_small_scene()),
            RendererType::software, {[] {}, [&](const std::string& error) { errors.push_back(error); }});
        simulation_thread.set_controls({.view_request = {.size = {48, 32}}, .is_paused = true});
        simulation_thread.post_command([](Workspace& workspace) { workspace.advance_ticks(20); });
        simulation_thread.post_command([](Workspace& workspace) { workspace.apply_action(make_fuel_action(9)); });
        simulation_thread.post_command([](Workspace& workspace) { workspace.advance_ticks(30); });
        simulation_thread.post_command([&](Workspace&) { gpu->inject_device_failure(); });
        simulation_thread.post_command([](Workspace& workspace) { workspace.apply_action(make_fuel_action(18)); });
        simulation_thread.step_one_tick();
        simulation_thread.post_command([&](Workspace& workspace) { hash = workspace.get_simulation().compute_hash(); });
        const Snapshot final_snapshot = wait_for_snapshot(simulation_thread, [&](const Snapshot& snapshot) {
            return snapshot.completed_command_count == simulation_thread.get_posted_command_count();
        });
        EXPECT_THAT(final_snapshot.device_description, HasSubstr("CPU"));
    }
    EXPECT_THAT(errors, ::testing::ElementsAre(HasSubstr("injected failure")));

    Simulation reference = create_simulation(make_small_scene());
    reference.advance_ticks(20);
    reference.apply_action(make_fuel_action(9));
    reference.advance_ticks(30);
    reference.apply_action(make_fuel_action(18));
    reference.advance_ticks(1);
    EXPECT_EQ(hash, reference.compute_hash());
}

TEST(SimulationThread, SlowRecorderReceivesEveryFrame) {
    constexpr int frame_count = 8;
    const ViewRequest view_request{.view = "magnitude", .size = {48, 32}};
    std::vector<Frame> recorded_frames;
    std::promise<void> all_frames_recorded;
    {
        SimulationThread simulation_thread(create_cpu_workspace(), RendererType::software,
                                           {[] {}, [](const std::string& error) { FAIL() << error; }});
        simulation_thread.set_recording(RecordingRequest{20, view_request.size, [&](Frame frame) {
                                                             std::this_thread::sleep_for(
                                                                 std::chrono::milliseconds(120));
                                                             recorded_frames.push_back(std::move(frame));
                                                             if (recorded_frames.size() == frame_count) {
                                                                 all_frames_recorded.set_value();
                                                             }
                                                         }});
        simulation_thread.set_controls({.view_request = view_request, .is_paused = false});
        all_frames_recorded.get_future().wait();
    }
    Simulation reference = create_simulation(make_small_scene());
    for (int frame = 0; frame < frame_count; ++frame, reference.advance_ticks(3)) {
        EXPECT_TRUE(recorded_frames[frame].layers.at(0).image.pixels ==
                    build_single_frame(reference, view_request).layers.at(0).image.pixels)
            << frame;
    }
}

TEST(SimulationThread, HeldActionRepeats) {
    SimulationThread simulation_thread(create_cpu_workspace(), RendererType::software,
                                       {[] {}, [](const std::string& error) { FAIL() << error; }});
    simulation_thread.set_controls({.view_request = {.size = {48, 32}}, .is_paused = false});
    simulation_thread.set_repeating_action(Action{.tool = "burst", .values = {{"at", Vec2(3, 3)}, {"magnitude", 1.0}}});
    EXPECT_NO_THROW(
        wait_for_snapshot(simulation_thread, [](const Snapshot& snapshot) { return snapshot.stats[1] >= 1000 + 5; }));
}

} // namespace
} // namespace motes::testing
