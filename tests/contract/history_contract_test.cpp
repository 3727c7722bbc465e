// Saving, rewinding and undoing are exact for every registered engine.

#include "history/workspace.hpp"
#include "storage/archive.hpp"
#include "storage/save_file.hpp"
#include "storage/scene_loader.hpp"
#include "tests/support/cuda_emulator.hpp"
#include "tests/support/random_actions.hpp"
#include "tests/support/state_comparison.hpp"

#include <set>

namespace motes::testing {
namespace {

class HistoryContract : public ::testing::TestWithParam<std::string> {
protected:
    static Scene load_test_scene() {
        return load_self_test_scene(find_by_name(get_registered_engines(), "engine", GetParam()),
                                    get_registered_engines());
    }

    static Simulation replay_uninterrupted(const Scene& scene, Tick tick_count) {
        Simulation simulation = create_simulation(scene);
        simulation.advance_ticks(tick_count);
        return simulation;
    }

    static Workspace create_workspace(Scene scene, std::size_t history_bytes = 1U << 30U) {
        return {get_registered_engines(),
                DeviceSelector(get_registered_engines(), DeviceChoice::cpu, {.thread_count = 1}), std::move(scene),
                history_bytes};
    }

    /// Continues `scene` and saves it, as `motes run --save` does.
    Scene run_and_save(const Scene& scene, Tick tick_count) const {
        const Simulation simulation = replay_uninterrupted(scene, tick_count);
        return save_and_reload(simulation.get_scene().slice_from_checkpoint(simulation.capture_checkpoint(1U << 30U)));
    }

    /// Expects `save` of the test scene to open without a replay, and to rewind exactly as far as `first_tick`.
    static void expect_rewinds_to(const Scene& save, Tick first_tick) {
        Workspace workspace = create_workspace(save);
        Timeline& timeline = workspace.get_timeline();
        const Tick saved_tick = save.get_first_tick();
        EXPECT_TRUE(compare_states(workspace.get_simulation(), replay_uninterrupted(load_test_scene(), saved_tick)));
        EXPECT_EQ(timeline.get_first_tick(), first_tick);
        for (const Tick tick : {saved_tick - 1, first_tick, saved_tick}) {
            timeline.seek_to_tick(tick);
            EXPECT_TRUE(tick != saved_tick || timeline.get_pending_tick_count() == 0);
            workspace.advance_ticks(timeline.get_pending_tick_count());
            EXPECT_TRUE(compare_states(workspace.get_simulation(), replay_uninterrupted(load_test_scene(), tick)));
        }
        EXPECT_FALSE(workspace.has_unsaved_changes());
    }

    Scene save_and_reload(const Scene& scene) const {
        AtomicFile file(directory / "world.motes");
        write_save(scene, file);
        return load_scene(file.commit(OverwritePolicy::replace), get_registered_engines());
    }

    /// Returns the entries of the last save, except for the auxiliary `fields`, whose sums depend on the device.
    std::string read_device_independent_entries(const FieldList& fields) const {
        ArchiveReader archive(directory / "world.motes");
        std::vector<std::string> names = archive.list_entries("");
        for (const Field& field : fields) {
            if (field.options.role == FieldRole::auxiliary) {
                std::erase(names, "state/" + field.layout.name);
            }
        }
        std::string contents;
        for (const std::string& name : names) {
            contents += name;
            archive.decompress_entry(name, [&](std::span<const std::byte> chunk) {
                contents.append(reinterpret_cast<const char*>(chunk.data()), chunk.size());
            });
        }
        return contents;
    }

    TemporaryDirectory directory;
};

TEST_P(HistoryContract, SaveResumesExactlyOnAnyDevice) {
    const Simulation expected = replay_uninterrupted(load_test_scene(), 83);
    std::set<std::string> distinct_contents;
    // At tick 7 most of the scene's actions are still pending, and a memory limit of 0 stores the state on disk.
    for (const auto& [tick, is_emulated] : {std::pair(37, false), std::pair(37, true), std::pair(7, false)}) {
        Simulation first(load_test_scene(),
                         is_emulated ? std::make_shared<CudaEmulator>() : create_cpu_device({.thread_count = 2}));
        first.advance_ticks(tick);
        const Scene reloaded_scene = save_and_reload(
            first.get_scene().slice_from_checkpoint(first.capture_checkpoint(tick == 7 ? 0 : 1U << 30U)));
        distinct_contents.insert(read_device_independent_entries(first.get_fields()));
        Simulation second(reloaded_scene,
                          tick == 7 ? std::make_shared<CudaEmulator>() : create_cpu_device({.thread_count = 1}));
        EXPECT_TRUE(compare_states(second, first));
        EXPECT_EQ(second.get_engine().get_stats(), first.get_engine().get_stats());
        second.advance_ticks(83 - tick);
        EXPECT_TRUE(compare_states(second, expected)) << "from tick " << tick;
    }
    EXPECT_EQ(distinct_contents.size(), 2) << "the file depends on the device";
}

TEST_P(HistoryContract, SaveAndSaveOfSaveRewindToOrigin) {
    const Scene save = run_and_save(load_test_scene(), 14);
    expect_rewinds_to(save, 0);
    expect_rewinds_to(run_and_save(save, 14), 0);
}

TEST_P(HistoryContract, WorldFromSaveWithoutPastRewindsToThatSave) {
    Scene save = run_and_save(load_test_scene(), 5);
    save.past.reset();
    save = run_and_save(save, 10);
    expect_rewinds_to(save, 5);
    expect_rewinds_to(run_and_save(save, 10), 5);
}

/// A reference model of undo, redo and seeking that stores a full copy of every position.
struct HistoryModel {
    struct Position {
        Scene scene;
        std::vector<Action> actions;
        Tick tick = 0;
        Tick last_tick = 0;
    };

    Position current;
    std::vector<Position> undo_stack;
    std::vector<Position> redo_stack;

    void push_undo_position() {
        undo_stack.push_back(current);
        redo_stack.clear();
    }

    void apply_action(Action action) {
        push_undo_position();
        std::erase_if(current.actions, [&](const Action& recorded) { return recorded.tick > current.tick; });
        action.tick = current.last_tick = current.tick;
        current.actions.push_back(action);
    }

    /// A save keeps the whole branch, except for the ticks after both the saved tick and the last edit.
    void reopen_save() {
        push_undo_position();
        current.last_tick = std::max(current.tick, current.actions.empty() ? 0 : current.actions.back().tick);
    }

    void move_between_stacks(std::vector<Position>& from, std::vector<Position>& to) {
        if (!from.empty()) {
            to.push_back(std::exchange(current, from.back()));
            from.pop_back();
        }
    }

    Scene get_replay_scene() const {
        Scene scene = current.scene;
        scene.actions.insert(scene.actions.end(), current.actions.begin(), current.actions.end());
        std::ranges::stable_sort(scene.actions, {}, &Action::tick);
        return scene;
    }
};

TEST_P(HistoryContract, RandomEditUndoSeekAndSaveMatchUninterruptedReplay) {
    for (unsigned seed = 0; seed < (is_sanitizer_build ? 1 : 4); ++seed) {
        Workspace workspace = create_workspace(load_test_scene(), seed % 2 == 0 ? 12U << 20U : 1U << 30U);
        Timeline& timeline = workspace.get_timeline();
        HistoryModel model{{load_test_scene()}};
        RandomActionGenerator generator(seed);
        for (int step = 0; step < 50; ++step) {
            SCOPED_TRACE("seed " + std::to_string(seed) + ", step " + std::to_string(step));
            const Tick operation = generator.sample_below(16);
            if (operation < 4) {
                const Action action = generator.generate_action(workspace.get_simulation());
                timeline.apply_action(action, no_gesture);
                model.apply_action(action);
            } else if (operation < 8) {
                const Tick tick_count = 2 * generator.generate_tick_count();
                workspace.advance_ticks(tick_count);
                model.current.last_tick = std::max(model.current.last_tick, model.current.tick += tick_count);
            } else if (operation < 10) {
                timeline.seek_to_tick(model.current.tick = generator.sample_below(model.current.last_tick + 1));
            } else if (operation < 12) {
                workspace.undo();
                model.move_between_stacks(model.undo_stack, model.redo_stack);
            } else if (operation < 13) {
                workspace.redo();
                model.move_between_stacks(model.redo_stack, model.undo_stack);
            } else if (const Scene snapshot_scene = timeline.capture_snapshot_scene(); operation >= 14) {
                workspace.open_scene(save_and_reload(snapshot_scene));
                model.reopen_save();
            }
            workspace.advance_ticks(timeline.get_pending_tick_count());
            ASSERT_EQ(timeline.get_last_tick(), model.current.last_tick);
            ASSERT_TRUE(compare_states(workspace.get_simulation(),
                                       replay_uninterrupted(model.get_replay_scene(), model.current.tick)));
        }

        // The exported scene still replays after its directory has been moved.
        create_directory_tree(directory / "original");
        export_scene(timeline.get_replay_scene(), directory / "original/replay.toml", get_registered_engines(),
                     OverwritePolicy::replace);
        std::filesystem::rename(directory / "original", directory / std::to_string(seed));
        const Scene exported = load_scene(directory / std::to_string(seed) / "replay.toml", get_registered_engines());
        EXPECT_TRUE(compare_states(replay_uninterrupted(exported, exported.ticks), workspace.get_simulation()));
    }
}

TEST_P(HistoryContract, ExportIncludesFirstStateOfWorldFromSave) {
    Scene save = run_and_save(load_test_scene(), 5);
    save.past.reset();
    Workspace workspace = create_workspace(run_and_save(save, 10));
    workspace.apply_action(RandomActionGenerator(1).generate_action(workspace.get_simulation()));
    workspace.advance_ticks(3);
    const Path path = export_scene(workspace.get_timeline().get_replay_scene(), directory / "replay.toml",
                                   get_registered_engines(), OverwritePolicy::replace);
    std::filesystem::remove(directory / "world.motes");
    const Scene exported = load_scene(path, get_registered_engines());
    EXPECT_EQ(exported.get_first_tick(), 5);
    EXPECT_TRUE(compare_states(replay_uninterrupted(exported, exported.ticks), workspace.get_simulation()));
}

TEST_P(HistoryContract, CorruptStateIsRejectedOrRunsSafely) {
    Simulation simulation = create_simulation(load_test_scene());
    simulation.advance_ticks(12);
    const Checkpoint checkpoint = simulation.capture_checkpoint(1U << 30U);
    for (const StateSnapshot::Entry& field : checkpoint.state->get_entries()) {
        const auto run_corrupted = [&](const std::function<void(std::vector<std::byte>&)>& corrupt_field) {
            const auto state = std::make_shared<StateSnapshot>(1U << 30U);
            for (const StateSnapshot::Entry& entry : checkpoint.state->get_entries()) {
                std::vector bytes = checkpoint.state->read_values<std::byte>(entry.layout.name);
                if (&entry == &field) {
                    corrupt_field(bytes);
                }
                state->add_entry(entry.layout, [&](const ChunkSink& sink) { sink(bytes); });
            }
            Scene scene = simulation.get_scene().slice_from_checkpoint(checkpoint);
            scene.start_checkpoint->state = state;
            return capture_input_error([&] {
                Simulation corrupted = create_simulation(scene);
                corrupted.advance_ticks(2);
                build_single_frame(corrupted, {scene.engine->views.back(), {}, {40, 30}});
            });
        };
        SCOPED_TRACE(field.layout.name);
        if (field.byte_count > 0) {
            EXPECT_NE(run_corrupted([](auto& bytes) { bytes.pop_back(); }).find("damaged"), std::string::npos);
        }
        EXPECT_NE(run_corrupted([](auto& bytes) { bytes.emplace_back(); }).find("damaged"), std::string::npos);
        for (const int fill_byte : {0xff, 0x7e, 0x01}) {
            EXPECT_NO_THROW(run_corrupted([&](auto& bytes) { std::ranges::fill(bytes, std::byte(fill_byte)); }));
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Contract, HistoryContract, ::testing::ValuesIn(get_names(get_registered_engines())),
                         [](const auto& test) { return test.param; });

} // namespace
} // namespace motes::testing
