// Display options and the selection do not affect the physics, the timeline or the undo stack.

#include "history/workspace.hpp"
#include "tests/support/random_actions.hpp"

namespace motes::testing {
namespace {

Workspace create_workspace(const Scene& scene) {
    return {get_registered_engines(), DeviceSelector(get_registered_engines(), DeviceChoice::cpu, {.thread_count = 1}),
            scene};
}

/// Returns a value other than the default for every display option.
ValueMap make_display_changes(const EngineDescriptor& engine) {
    ValueMap changes;
    for (const Setting& parameter : engine.parameters) {
        if (parameter.is_display) {
            changes[parameter.name] =
                parameter.type == Setting::Type::toggle ? Value(true) : Value((parameter.min + 2 * parameter.max) / 3);
        }
    }
    return changes;
}

void expect_same_frame(const Simulation& actual, const Simulation& expected) {
    const ViewRequest view_request{expected.get_scene().engine->views.front(), {}, {320, 200}};
    const Frame actual_frame = build_single_frame(actual, view_request);
    const Frame expected_frame = build_single_frame(expected, view_request);
    const auto get_pixels = [](const Frame::Layer& layer) { return layer.image.pixels; };
    EXPECT_TRUE(std::ranges::equal(actual_frame.layers, expected_frame.layers, {}, get_pixels, get_pixels));
    EXPECT_TRUE(actual_frame.sprites == expected_frame.sprites);
    EXPECT_TRUE(
        std::ranges::is_permutation(actual_frame.primitives, expected_frame.primitives)); // Loading reorders pieces.
}

class DisplayContract : public ::testing::TestWithParam<std::string> {
protected:
    const EngineDescriptor& engine = find_by_name(get_registered_engines(), "engine", GetParam());
    const Scene scene = load_self_test_scene(engine, get_registered_engines());
    const ValueMap changes = make_display_changes(engine);
    TemporaryDirectory cache_directory;
};

TEST_P(DisplayContract, DisplayOptionsDoNotChangeHash) {
    Scene modified_scene = scene;
    modified_scene.set_parameters(changes);
    Simulation actual = create_simulation(modified_scene);
    Simulation expected = create_simulation(scene);
    actual.advance_ticks(scene.ticks);
    expected.advance_ticks(scene.ticks);
    EXPECT_FALSE(changes.empty());
    EXPECT_EQ(actual.compute_hash(), expected.compute_hash());
}

TEST_P(DisplayContract, OptionChangeAfterSeekPreservesLaterEditsAndSurvivesUndoAndReset) {
    Workspace workspace = create_workspace(scene);
    RandomActionGenerator generator(1);
    for (int step = 0; step < 6; ++step) {
        workspace.advance_ticks(2);
        workspace.get_timeline().apply_action(generator.generate_action(workspace.get_simulation()), no_gesture);
    }
    const std::uint64_t expected_hash = workspace.get_simulation().compute_hash();
    workspace.get_timeline().seek_to_tick(1);
    workspace.advance_ticks(workspace.get_timeline().get_pending_tick_count());
    workspace.apply_action({.values = changes});
    workspace.advance_ticks(11);
    EXPECT_EQ(workspace.get_simulation().compute_hash(), expected_hash);
    EXPECT_EQ(workspace.take_warning(), "");
    for (const auto operation : {&Workspace::undo, &Workspace::reset_world, &Workspace::undo, &Workspace::undo}) {
        (workspace.*operation)();
        const ValueMap displayed = workspace.get_simulation().get_displayed_parameters();
        EXPECT_EQ(merge_values(displayed, changes), displayed);
    }
}

TEST_P(DisplayContract, SaveAndExportReproduceDisplayedFrame) {
    Workspace workspace = create_workspace(scene);
    workspace.advance_ticks(5);
    workspace.apply_action({.values = changes});
    EXPECT_FALSE(workspace.get_timeline().can_undo());
    Simulation exported = create_simulation(workspace.get_timeline().get_replay_scene());
    Simulation saved = create_simulation(workspace.get_timeline().capture_snapshot_scene());
    exported.advance_ticks(6);
    saved.advance_ticks(1);
    workspace.advance_ticks(1);
    expect_same_frame(exported, workspace.get_simulation());
    expect_same_frame(saved, workspace.get_simulation());
}

TEST_P(DisplayContract, DumpFilesAreDeclared) {
    for (const ExportedArray& dump : create_simulation(scene).export_arrays()) {
        const bool is_text = dump.type == ScalarType::text;
        const ExportFile& file = find_by_name(engine.export_files, "dump file", dump.name + (is_text ? "" : ".npy"));
        EXPECT_EQ(file.first_line, is_text ? dump.get_text().substr(0, dump.get_text().find('\n')) : "");
    }
}

INSTANTIATE_TEST_SUITE_P(Contract, DisplayContract, ::testing::ValuesIn(get_names(get_registered_engines())),
                         [](const auto& test) { return test.param; });

// The reference is a scene, whose `select` actions are replayed.
TEST(BoardSelection, InteractiveEditsMatchSceneActions) {
    const Scene scene =
        parse_test_scene("engine = 'forces'\nactions = [{ tool = 'paste', text = \"○□→◇\\n■●↑◆\\n▣◉←◈\" }]");
    std::mt19937 random(1);
    const auto make_point = [&] { return Vec2(random() % 6, random() % 6); };
    for (int trial = 0; trial < 40; ++trial) {
        Workspace workspace = create_workspace(scene);
        Simulation expected = create_simulation(scene);
        for (int step = 0; step < 12; ++step) {
            const std::array<Action, 7> actions{
                {{.tool = "select", .values = {{"from", make_point()}, {"to", make_point()}}},
                 {.tool = "select", .values = {{"from", Vec2(0.0)}, {"to", make_point()}}},
                 {.tool = "move", .values = {{"from", make_point()}, {"to", make_point()}}},
                 {.tool = "rotate", .values = {{"at", make_point()}}},
                 scene.engine->text_format->make_paste_action("○→\n□", make_point()),
                 {.tool = "fit"},
                 {.tool = "delete"}}};
            const Action& action = actions.at(random() % actions.size());
            workspace.apply_action(action);
            expected.apply_action(action);
            ASSERT_EQ(workspace.get_simulation().compute_hash(), expected.compute_hash());
            expect_same_frame(workspace.get_simulation(), expected);
        }
        const Simulation replayed = create_simulation(workspace.get_timeline().get_replay_scene());
        EXPECT_EQ(replayed.compute_hash(), expected.compute_hash());
        EXPECT_EQ(replayed.get_engine().get_bounds().max, expected.get_engine().get_bounds().max);
    }
}

} // namespace
} // namespace motes::testing
