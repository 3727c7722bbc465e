// These tests cover a save's past: how the timeline uses it, and when it is dropped.

#include "history/workspace.hpp"
#include "storage/archive.hpp"
#include "storage/save_file.hpp"
#include "storage/scene_loader.hpp"
#include "tests/support/cuda_emulator.hpp"
#include "tests/support/state_comparison.hpp"
#include "tests/support/test_helpers.hpp"

#include <gmock/gmock.h>

namespace motes::testing {
namespace {

using ::testing::HasSubstr;

constexpr Tick saved_tick = 20;

Action make_burst_action(double magnitude) {
    return {.tool = "burst", .values = {{"at", Vec2(9, 9)}, {"magnitude", magnitude}}};
}

Workspace create_workspace(Scene scene, std::size_t history_bytes = std::size_t{1} << 30U) {
    return {get_registered_engines(), DeviceSelector(get_registered_engines(), DeviceChoice::cpu, {.thread_count = 1}),
            std::move(scene), history_bytes};
}

void seek_and_replay(Workspace& workspace, Tick tick) {
    workspace.get_timeline().seek_to_tick(tick);
    workspace.advance_ticks(workspace.get_timeline().get_pending_tick_count());
}

/// Each burst has its own power of two, so the stat "injected" identifies the bursts that were applied.
double get_injected_light(const Workspace& workspace) {
    return std::round(get_stat(workspace.get_simulation(), "injected"));
}

/// The scene has bursts of 1, 2 and 4 on ticks 0, 10 and 30. The user adds 8 on tick 10 and 16 on `saved_tick`.
class SavedPast : public ::testing::Test {
protected:
    SavedPast() {
        original.advance_ticks(10);
        original.apply_action(make_burst_action(8));
        original.apply_action({.values = {{"fade", 0.01}}});
        original.advance_ticks(saved_tick - 10);
        original.apply_action(make_burst_action(16));
    }

    Scene save_and_reload(const Scene& scene) const {
        AtomicFile file(path);
        write_save(scene, file);
        return load_scene(file.commit(OverwritePolicy::replace), get_registered_engines());
    }

    Scene save_and_reload(Workspace& workspace) const {
        return save_and_reload(workspace.get_timeline().capture_snapshot_scene());
    }

    /// Rewrites the save with a valid checksum. `contents` replaces the entry `name`.
    Scene reload_with_entry(const std::string& name, const std::string& contents) const {
        ArchiveReader reader(path);
        AtomicFile file(directory / "changed.motes");
        ArchiveWriter writer(file);
        for (const std::string& entry : reader.list_entries("")) {
            if (entry != name) {
                reader.decompress_entry(entry,
                                        [&](std::span<const std::byte> chunk) { writer.add_entry(entry, chunk); });
            }
        }
        writer.add_entry(name, std::as_bytes(std::span(contents)));
        writer.write_trailer();
        return load_scene(file.commit(OverwritePolicy::replace), get_registered_engines());
    }

    void expect_opens_without_past(const Scene& save) const {
        const Workspace workspace = create_workspace(save);
        EXPECT_EQ(workspace.get_timeline().get_first_tick(), saved_tick);
        EXPECT_TRUE(compare_states(workspace.get_simulation(), original.get_simulation()));
    }

    TemporaryDirectory directory;
    Path path = directory / "world.motes";
    Workspace original = create_workspace(parse_test_scene(R"(engine = "lattice"
        params = { width = 24, height = 16, directions = 8, edges = "wrap" }
        actions = [{ tool = "burst", at = [4, 4], magnitude = 1 },
                   { tick = 10, tool = "burst", at = [4, 4], magnitude = 2 },
                   { tick = 30, tool = "burst", at = [4, 4], magnitude = 4 }])"));
};

TEST_F(SavedPast, EditBeforeSavedTickDropsLaterEditsAndKeepsSceneActions) {
    Workspace workspace = create_workspace(save_and_reload(original));
    seek_and_replay(workspace, 5);
    EXPECT_FALSE(workspace.has_unsaved_changes());
    workspace.apply_action(make_burst_action(32));
    EXPECT_THAT(workspace.take_warning(), HasSubstr("new branch"));
    workspace.advance_ticks(30);
    EXPECT_EQ(get_injected_light(workspace), 1 + 2 + 4 + 32);

    // The saved state belongs to the other branch.
    seek_and_replay(workspace, saved_tick);
    EXPECT_EQ(get_injected_light(workspace), 1 + 2 + 32);
    EXPECT_EQ(workspace.take_unsaved_worlds().size(), 1);

    workspace.undo();
    seek_and_replay(workspace, saved_tick);
    EXPECT_TRUE(compare_states(workspace.get_simulation(), original.get_simulation()));
    EXPECT_FALSE(workspace.has_unsaved_changes());
    EXPECT_FALSE(workspace.get_timeline().can_undo());
}

TEST_F(SavedPast, SaveAfterRewindingKeepsLaterEdits) {
    seek_and_replay(original, 5);
    Workspace workspace = create_workspace(save_and_reload(original));
    EXPECT_EQ(workspace.get_simulation().get_tick(), 5);
    EXPECT_TRUE(workspace.get_timeline().has_later_edits());
    seek_and_replay(workspace, saved_tick);
    EXPECT_EQ(get_injected_light(workspace), 1 + 2 + 8 + 16);
}

TEST_F(SavedPast, ResetReturnsToSavedStateWithNewParameters) {
    Workspace workspace = create_workspace(save_and_reload(original));
    seek_and_replay(workspace, 5);
    workspace.apply_action({.values = {{"blur", false}}});
    workspace.apply_action(make_burst_action(32));
    workspace.reset_world();
    EXPECT_TRUE(compare_states(workspace.get_simulation(), original.get_simulation()));
    EXPECT_EQ(workspace.get_simulation().get_parameters(),
              merge_values(original.get_simulation().get_parameters(), {{"blur", false}}));
    EXPECT_EQ(workspace.get_timeline().get_first_tick(), 0);
    workspace.undo();
    EXPECT_EQ(get_injected_light(workspace), 1 + 32);
}

TEST_F(SavedPast, OverrideAppliesFromSavedTick) {
    Scene save = save_and_reload(original);
    save.apply_overrides({"fade=0.5"});
    Workspace workspace = create_workspace(save);
    EXPECT_FALSE(workspace.has_unsaved_changes());
    EXPECT_EQ(workspace.get_simulation().get_parameters().at("fade"), Value(0.5));
    seek_and_replay(workspace, saved_tick - 1);
    EXPECT_EQ(workspace.get_simulation().get_parameters().at("fade"), Value(0.01));
    workspace.advance_ticks(4);
    original.apply_action({.values = {{"fade", 0.5}}});
    original.advance_ticks(3);
    EXPECT_TRUE(compare_states(workspace.get_simulation(), original.get_simulation()));
}

TEST_F(SavedPast, DisplayOptionsApplyToEarlierTicks) {
    original.apply_action({.values = {{"exposure", 3.0}}});
    Workspace workspace = create_workspace(save_and_reload(original));
    seek_and_replay(workspace, 0);
    EXPECT_EQ(workspace.get_simulation().get_displayed_parameters().at("exposure"), Value(3.0));
}

TEST_F(SavedPast, SavedStateIsNeverEvicted) {
    Workspace workspace = create_workspace(save_and_reload(original), 0);
    for (int keyframe_index = 0; keyframe_index < 600; ++keyframe_index) {
        workspace.advance_ticks(1);
        workspace.get_timeline().capture_snapshot_scene();
    }
    workspace.open_scene(original.get_timeline().get_start_scene());
    workspace.undo();
    workspace.get_timeline().seek_to_tick(saved_tick);
    EXPECT_TRUE(compare_states(workspace.get_simulation(), original.get_simulation()));
}

TEST_F(SavedPast, AutosaveKeepsPast) {
    AutosaveStore(directory / "autosaves").write_worlds(original.take_unsaved_worlds());
    original.open_file(list_save_files(directory / "autosaves").at(0));
    seek_and_replay(original, 10);
    EXPECT_EQ(get_injected_light(original), 1 + 2 + 8);
}

TEST_F(SavedPast, AnotherSeedStartsTimelineAtSavedTick) {
    Scene save = save_and_reload(original);
    ++save.seed;
    expect_opens_without_past(save);
    Simulation simulation = create_simulation(save);
    simulation.advance_ticks(5);
    save = save_and_reload(simulation.get_scene().slice_from_checkpoint(simulation.capture_checkpoint(1U << 30U)));
    EXPECT_EQ(create_workspace(save).get_timeline().get_first_tick(), saved_tick);
}

TEST_F(SavedPast, AnotherPhysicsVersionStartsTimelineAtSavedTick) {
    ASSERT_NE(save_and_reload(original).past, nullptr);
    EngineList newer_engines = get_registered_engines();
    for (EngineDescriptor& engine : newer_engines) {
        ++engine.physics_version;
    }
    expect_opens_without_past(read_save(path, newer_engines));
}

TEST_F(SavedPast, UnreadablePastIsIgnored) {
    save_and_reload(original);
    ASSERT_NE(reload_with_entry("past/edit_counts", "").past, nullptr);
    const std::string header = "engine = 'lattice'\n";
    for (const auto& [name, contents] : std::vector<std::pair<std::string, std::string>>{
             {"past/physics_version", ""},
             {"past/edit_counts", "abc"},
             {"past/edit_counts", std::string(16, '\xff')},
             {"past/clock", "abc"},
             {"past/scene", ""},
             {"past/scene", "not TOML"},
             {"past/scene", "engine = 'forces'"},
             {"past/scene", header + "seed = 5"},
             {"past/scene", header + "materials.other = {}"},
             {"past/scene", header + "actions = [{ tick = 21, tool = 'rearm' }]"},
             {"past/scene", header + "actions = [{ tool = 'picture', file = 'missing.png' }]"},
             {"past/scene", header + "actions = [{ tool = 'burst', at = [1, 1], type = 'undefined' }]"},
             {"past/scene", header + std::string(max_scene_bytes, '\n')}}) {
        SCOPED_TRACE(name + ": " + contents.substr(0, 99));
        expect_opens_without_past(reload_with_entry(name, contents));
    }
}

TEST_F(SavedPast, DamagedFirstStateFailsOnlyTheSeek) {
    Scene save = save_and_reload(original);
    save.past.reset();
    original.open_scene(save);
    original.advance_ticks(5);
    save_and_reload(original);
    Workspace workspace = create_workspace(reload_with_entry("past/state/light", "abcd"));
    EXPECT_THAT(capture_input_error([&] { seek_and_replay(workspace, saved_tick); }), HasSubstr("field 'light'"));
    EXPECT_TRUE(compare_states(workspace.get_simulation(), original.get_simulation()));
}

TEST_F(SavedPast, PastBeyondSceneSizeLimitIsNotWritten) {
    Scene scene = original.get_timeline().capture_snapshot_scene();
    const auto past = std::make_shared<Scene>(*scene.past);
    past->about.assign(max_scene_bytes, 'a');
    scene.past = past;
    expect_opens_without_past(save_and_reload(scene));
    EXPECT_EQ(ArchiveReader(path).get_uncompressed_bytes("past/"), 0);
}

TEST_F(SavedPast, PastBeyondDeviceMemoryIsDropped) {
    original.apply_action({.values = {{"width", 4096.0}}});
    original.apply_action({.values = {{"width", 24.0}}});
    const Workspace workspace(get_registered_engines(),
                              DeviceSelector(get_registered_engines(), DeviceChoice::cuda, {.thread_count = 1},
                                             [](CpuConfig) { return std::make_shared<CudaEmulator>(1U << 20U); }),
                              save_and_reload(original));
    EXPECT_EQ(workspace.get_timeline().get_first_tick(), saved_tick);
    EXPECT_TRUE(compare_states(workspace.get_simulation(), original.get_simulation()));
}

TEST_F(SavedPast, SaveOnFirstTickStoresOneState) {
    Scene save = save_and_reload(original);
    save.past.reset();
    original.open_scene(save);
    original.apply_action(make_burst_action(32));
    expect_opens_without_past(save_and_reload(original));
    EXPECT_EQ(ArchiveReader(path).get_uncompressed_bytes("past/"), 0);
}

} // namespace
} // namespace motes::testing
