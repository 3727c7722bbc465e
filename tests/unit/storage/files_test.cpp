// These tests cover saves, autosaves and image import.

#include "storage/autosave_store.hpp"
#include "storage/save_file.hpp"
#include "storage/scene_loader.hpp"
#include "tests/support/test_helpers.hpp"

#include <fstream>
#include <gmock/gmock.h>

namespace motes::testing {
namespace {

using ::testing::HasSubstr;

Scene make_snapshot_scene(const std::string& toml, Tick tick_count = 0) {
    const Simulation simulation = run_test_scene(toml, tick_count);
    return simulation.get_scene().slice_from_checkpoint(simulation.capture_checkpoint(1U << 30U));
}

class SaveFile : public ::testing::Test {
protected:
    std::string write_save_bytes(const Scene& scene) const {
        AtomicFile file(path);
        write_save(scene, file);
        return read_file(file.commit(OverwritePolicy::replace), max_scene_bytes);
    }

    std::string get_load_error(const std::string& bytes) const {
        std::ofstream(path) << bytes;
        return capture_input_error([&] { create_simulation(load_scene(path, get_registered_engines())); });
    }

    TemporaryDirectory directory;
    Path path = directory / "world.motes";
};

TEST_F(SaveFile, EveryTruncationAndCorruptByteIsRejected) {
    const std::string valid_bytes =
        write_save_bytes(make_snapshot_scene("engine = 'forces'\nactions = [{ tool = 'paste', text = '→○' }]"));
    ASSERT_EQ(get_load_error(valid_bytes), "(no InputError)");
    for (std::size_t offset = 0; offset < valid_bytes.size(); ++offset) {
        std::string corrupted = valid_bytes;
        corrupted[offset] ^= 0x10;
        EXPECT_THAT(get_load_error(corrupted), HasSubstr("world.motes: ")) << offset;
        EXPECT_THAT(get_load_error(valid_bytes.substr(0, offset)),
                    HasSubstr(offset < 8 ? "not a Motes save" : "truncated"))
            << offset;
    }
    EXPECT_THAT(get_load_error(valid_bytes + "x"), HasSubstr("damaged"));
    EXPECT_THAT(get_load_error(std::string(valid_bytes).replace(8, 1, "\x05")), HasSubstr("newer Motes, in format 5"));
}

TEST_F(SaveFile, ExcessiveDeclaredSizeIsRejected) {
    Scene scene = make_snapshot_scene("engine = 'cyclone'\nparams.particles = 1");
    scene.parameters["particles"] = 2e9;
    EXPECT_THAT(get_load_error(write_save_bytes(scene)),
                ::testing::AnyOf(HasSubstr("GiB of memory"), HasSubstr("damaged")));
    scene.parameters["particles"] = 1e15;
    EXPECT_THAT(get_load_error(write_save_bytes(scene)), HasSubstr("particles must be"));
}

TEST_F(SaveFile, LoadRestoresMaterialsAndAcceptsOverrides) {
    write_save_bytes(make_snapshot_scene(R"(engine = "planet"
        params = { size = 128, start = "empty" }
        materials.water = { inherit = false, state = "solid" }
        materials."étrange goo" = { help = "a \"b\" \\ \t\nc", reactions = [{ with = ["water", "air"], becomes = "fire" }] }
        actions = [{ tool = "étrange goo", at = [9, 9] }, { tool = "water", at = [90, 9] }])"));
    Scene scene = load_scene(path, get_registered_engines());
    EXPECT_EQ(std::get<std::string>(scene.materials.back().values.at("help")), "a \"b\" \\ \t\nc");
    scene.apply_overrides({"heat=false"});
    Simulation simulation = create_simulation(scene);
    simulation.advance_ticks(20);
    EXPECT_EQ(simulation.get_parameters().at("heat"), Value(false));
    EXPECT_EQ(get_stat(simulation, "étrange goo"), 1);
    EXPECT_EQ(simulation.get_engine().inspect_point({90, 9}).tool, "water") << "this water is solid";
}

TEST_F(SaveFile, MaterialsKeepTheirIndicesAndNewerBundledOnesAreAppended) {
    Scene scene = parse_test_scene("engine = 'lattice'\nparams = { width = 8, height = 8 }\nmaterials.zinc = {}\n"
                                   "actions = [{ tool = 'zinc', at = [1, 1] }]");
    scene.materials = {scene.materials.back(), scene.materials.front()};
    const auto save_and_reload = [&] {
        const Simulation simulation = create_simulation(scene);
        write_save_bytes(simulation.get_scene().slice_from_checkpoint(simulation.capture_checkpoint(1U << 30U)));
        return load_scene(path, get_registered_engines());
    };
    const Scene save = save_and_reload();
    EXPECT_EQ(create_simulation(save).get_engine().inspect_point({1, 1}).tool, "zinc");
    EXPECT_EQ(save.materials.at(2).name, "absorber");

    // A save that is at the detector limit or the material limit still opens.
    for (int index = 0; index < 18; ++index) {
        scene.materials.push_back({"d" + std::to_string(index), {{"detects", true}}});
    }
    EXPECT_THAT(get_names(save_and_reload().materials), ::testing::Not(::testing::Contains("probe")));
    while (scene.materials.size() < scene.engine->max_material_count) {
        scene.materials.push_back({"m" + std::to_string(scene.materials.size())});
    }
    EXPECT_EQ(save_and_reload().materials, scene.materials);
}

TEST(Files, AppendingTimestampReplacesPreviousOne) {
    EXPECT_EQ(append_timestamp("a-1-2020-01-02-030405-2").size(), append_timestamp("a-1").size());
}

TEST(AutosaveStore, InstancesAreIsolatedAndOnlyExitedOnesAreRecoverable) {
    const TemporaryDirectory directory;
    const Scene board = make_snapshot_scene("engine = 'forces'");
    AutosaveStore running_store(directory / "a");
    running_store.write_worlds({{1, board}});
    {
        AutosaveStore exited_store(directory / "a");
        exited_store.write_worlds({{1, make_snapshot_scene("engine = 'wells'")}});
        for (int index = 1; index < 40; ++index) {
            exited_store.write_worlds({{index, board}});
        }
        EXPECT_TRUE(running_store.list_recoverable_saves().empty());
    }
    EXPECT_EQ(running_store.list_recoverable_saves().size(), 2);
    running_store.dismiss_recovery();
    EXPECT_TRUE(running_store.list_recoverable_saves().empty());
    EXPECT_EQ(list_save_files(directory / "a").size(), 41);
}

TEST(AutosaveStore, PruningRemovesOnlyOwnOrExpiredFilesBeyondTheSizeLimit) {
    const TemporaryDirectory directory;
    const Scene board = make_snapshot_scene("engine = 'forces'");
    AutosaveStore(directory / "a").write_worlds({{1, board}, {2, board}, {3, board}, {4, board}});
    const std::vector<Path> previous_paths = list_save_files(directory / "a");
    for (const int index : {1, 2, 3}) {
        last_write_time(previous_paths[index],
                        std::filesystem::file_time_type::clock::now() - index * (AutosaveStore::min_age * 2 / 5));
    }
    AutosaveStore current_store(directory / "a", 2 * file_size(previous_paths[0]));
    for (int index = 1; index < 9; ++index) {
        current_store.write_worlds({{index, board}});
    }
    EXPECT_THAT(list_save_files(directory / "a"),
                ::testing::IsSupersetOf({previous_paths[0], previous_paths[1], previous_paths[2]}));
    EXPECT_FALSE(exists(previous_paths[3]));
    EXPECT_EQ(list_save_files(directory / "a").size(), 3 + 2);
}

TEST(Text, NumbersUseAnExponentOnlyWhenVeryLargeOrSmall) {
    for (const auto& [index, expected] : {std::pair(1e6, "1000000"),
                                          {0.1, "0.1"},
                                          {1e-4, "0.0001"},
                                          {9.5e-5, "9.5e-05"},
                                          {-0.0, "-0"},
                                          {1e15, "1000000000000000"},
                                          {1e16, "1e+16"},
                                          {-1.25e300, "-1.25e+300"},
                                          {1.0 / 3, "0.3333333333333333"}}) {
        EXPECT_EQ(format_number(index), expected);
    }
}

const Action import_image_action{.tool = "picture", .values = {{"file", make_test_image()}}};

TEST(ImageImport, PixelsMapToNearestMaterialUnlessTransparent) {
    for (const char* toml_prefix :
         {"engine = 'lattice'\nparams = { width = 200, height = 128 }\nmaterials.pink.color = "
          "'#f010f0'\nmaterials.chalk.color = '#ffffff'\n",
          "engine = 'planet'\nparams = { size = 128, start = 'empty' }\nmaterials.pink.color = "
          "'#f010f0'\nmaterials.chalk.color = '#ffffff'\n"}) {
        Simulation simulation = run_test_scene(
            toml_prefix +
                std::string("materials.old.color = '#123456'\nactions = [{ tool = 'old', at = [0, 0], radius = 999 }]"),
            0);
        simulation.apply_action(import_image_action);
        const auto get_tool_at = [&](double x, double y) {
            return simulation.get_engine()
                .inspect_point(simulation.get_engine().get_bounds().get_center() + Vec2(x, y))
                .tool;
        };
        EXPECT_EQ(get_tool_at(-63.5, -63.5), "chalk");
        EXPECT_THAT(get_tool_at(0.5, -0.5), ::testing::AnyOf("", "erase"));
        EXPECT_EQ(get_tool_at(-0.5, 0.5), "pink");
        EXPECT_EQ(get_tool_at(0.5, 0.5), "old");
    }
}

TEST(ImageImport, ImportedMirrorNormalIsPerpendicularToEdge) {
    Simulation simulation =
        run_test_scene("engine = 'lattice'\nparams = { width = 128, height = 128, blur = false, directions = 8 }\n"
                       "materials.silver = { reflect = 1, color = '#ffffff' }\nactions = [{ tool = 'beam', at = "
                       "[84, 10], angle = 135 }]",
                       0);
    simulation.apply_action(import_image_action);
    simulation.advance_ticks(57);
    EXPECT_NEAR(ExportedGrid(simulation, "magnitude").compute_sum([](int x, int y) {
        return std::abs(x - 84) <= 2 && std::abs(y - 50) <= 2;
    }),
                1000, 1e-3);
}

TEST(ImageImport, PixelsSetTerrainHeight) {
    Simulation simulation = run_test_scene("engine = 'cyclone'\nparams = { particles = 1, terrain = 'ramp' }", 0);
    simulation.apply_action(import_image_action);
    const WorldGeometry geometry = build_single_frame(simulation, {"density", {}, {8, 8}}).geometry;
    EXPECT_NEAR(geometry.get_ground_height({-20, -20}), 12, 1e-4);
    EXPECT_NEAR(geometry.get_ground_height({20, -20}), 0, 1e-4);
    EXPECT_NEAR(geometry.get_ground_height({20, 20}), -5, 1e-4);
    EXPECT_THAT(capture_input_error([] { decode_image(encode_png(*make_test_image()).substr(0, 45)); }),
                HasSubstr("PNG is damaged: the file is truncated"));
}

} // namespace
} // namespace motes::testing
