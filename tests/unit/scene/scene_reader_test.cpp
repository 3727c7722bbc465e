#include "storage/scene_loader.hpp"
#include "tests/support/test_helpers.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace motes::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

std::string repeat_text(const std::string& text, int repeat_count) {
    std::string result;
    for (int index = 0; index < repeat_count; ++index) {
        result += text;
    }
    return result;
}

TEST(SceneFile, InvalidInputIsRejectedWithLineAndCause) {
    const std::vector<std::array<std::string, 3>> invalid_cases{
        {"tiks = 3", "2", "did you mean 'ticks'?"},
        {"[materials.café]", "2", "not valid TOML"},
        {"ticks = 5 ж", "2", "not valid TOML"},
        {"ticks = -1", "2", "ticks must be a whole number from 0"},
        {"seed = 1.5", "2", "seed must be a whole number"},
        {"[params]\nblurr = true", "3", "did you mean 'blur'?"},
        {"[params]\nblur = 1", "3", "true or false"},
        {"[params]\n\nfade = nan", "4", "fade must be a number from 0 to 1, not nan"},
        {"[params]\nwidth = 4097", "3", "from 1 to 4096"},
        {"[params]\nwidth = 10.5", "3", "whole number"},
        {"[params]\nedges = 'wrapp'", "3", "did you mean 'wrap'?"},
        {"params = 3", "2", "must be a table"},
        {"[actions]\ntool = 'burst'", "2", "[[actions]]"},
        {"[[actions]]\ntool = 'bust'", "3", "did you mean 'burst'?"},
        {"[[actions]]\ntol = 'burst'", "3", "did you mean 'tool'?"},
        {"[[actions]]\ntick = 1", "2", "either tool or set"},
        {"[[actions]]\ntool = 'burst'", "2", "needs at"},
        {"[[actions]]\ntool = 'burst'\nat = [1, 2, 3]", "4", "[x, y]"},
        {"[[actions]]\ntool = 'burst'\nat = [1, inf]", "4", "[x, y]"},
        {"[[actions]]\ntool = 'fuel'\nat = [1, 2]\nradus = 1", "5", "did you mean 'radius'?"},
        {"[[actions]]\ntool = 'fuel'\nshape = 'box'\nfrom = [1, 2]\nto = [3, 4]\nradius = 1", "2", "takes no radius"},
        {"[[actions]]\nset = { fad = 0.1 }", "3", "did you mean 'fade'?"},
        {"[materials.goo]\ninteract = 2", "3", "from 0 to 1"},
        {"[materials.goo]\ncolor = 'red'", "3", "#ff8800"},
        {"[materials.goo]\nreflect = 1\nemit = 2", "2", "is a mirror"},
        {"[materials.burst]", "2", "material 'burst': the name is invalid or reserved"},
        {"[materials.'=1+1']", "2", "choose a name"},
        {"[view]\nname = 'directon'", "3", "did you mean 'direction'?"},
        {R"("a\nb" = 1)", "2", "'a\\x0ab'"},
        {"[params", "2", "not valid TOML"},
        {"[[ ]]", "2", "not valid TOML"},
        {"a = " + repeat_text("[", 100'000), "2", "nested"},
        {"a = " + repeat_text("{a=", 100'000), "2", "nested"},
        {repeat_text("a.", 100'000) + "a = 1", "2", "nested"},
        {"about = '''it's''''\n[" + repeat_text("\"=,\".", 100'000) + "a]", "3", "nested"},
    };
    for (const auto& [text, line, cause] : invalid_cases) {
        EXPECT_THAT(capture_input_error([&] { parse_test_scene("engine = 'lattice'\n" + text); }),
                    AllOf(StartsWith("test.toml:" + line + ": "), HasSubstr(cause), Not(HasSubstr("\n"))));
    }
}

TEST(SceneFile, UnknownEngineOrSceneIsRejected) {
    EXPECT_THAT(capture_input_error([] { parse_test_scene(""); }), HasSubstr("no engine"));
    EXPECT_THAT(capture_input_error([] { parse_test_scene("engine = 'Latice'"); }),
                HasSubstr("did you mean 'lattice'?"));
    EXPECT_THAT(capture_input_error([] { load_scene("chain-reactoin", get_registered_engines()); }),
                HasSubstr("did you mean 'chain-reaction'?"));
}

TEST(SceneFile, MaterialCountOverLimitIsRejected) {
    std::string toml = "engine = 'lattice'\n";
    for (int material = 0; material < 300; ++material) {
        toml += "[materials.m" + std::to_string(material) + "]\n";
    }
    EXPECT_THAT(capture_input_error([&] { parse_test_scene(toml); }), HasSubstr("'m240': material count"));
}

TEST(SceneFile, FormattingDoesNotAffectHash) {
    const std::string canonical_toml =
        "engine = 'lattice'\n[params]\nwidth = 9\nheight = 9\n[[actions]]\ntool = 'burst'\nat = [4, 4]\n";
    const std::string reformatted_toml =
        "\xef\xbb\xbf\r\n engine='lattice' \r\n\r\n# " + repeat_text(".", 80) + "\r\nabout = \"" +
        repeat_text(".", 80) +
        "\"\r\n[ params ]\r\n\twidth = 9.0\r\nheight = 9\r\n[[actions]]\r\nat = [ 4.0, 4, ]\r\ntool = \"burst\"";
    EXPECT_EQ(run_test_scene(reformatted_toml, 3).compute_hash(), run_test_scene(canonical_toml, 3).compute_hash());
}

TEST(SceneFile, NonAsciiCharacterAfterLineContinuationIsAccepted) {
    EXPECT_EQ(parse_test_scene("engine = 'wells'\nabout = \"\"\"caf\\\n  é\"\"\"").about, "café");
}

TEST(SceneFile, MaterialsPreserveOrderAndOverrideBundledOnes) {
    const Scene scene =
        parse_test_scene("engine = 'lattice'\n[materials.zinc]\n[materials.fuel]\nemit = 2\n[materials.argon]");
    EXPECT_THAT(get_names(scene.materials),
                ::testing::ElementsAre("fuel", "absorber", "scatterer", "mirror", "emitter", "laser", "fissile",
                                       "moderator", "rod", "glass", "filter", "phosphor", "magnet", "detector", "probe",
                                       "zinc", "argon"));
    EXPECT_EQ(scene.materials.front().values.at("stock"), Value(1.0));
    EXPECT_EQ(scene.materials.front().values.at("emit"), Value(2.0));
    EXPECT_TRUE(scene.materials.front().values.contains("color"));
}

TEST(SceneFile, StateAtTickIncludesActionsOfThatTick) {
    Simulation simulation = run_test_scene(R"(engine = "lattice"
        params = { width = 9, height = 9, edges = "wrap" }
        actions = [{ tick = 3, tool = "burst", at = [1, 1], magnitude = 4 }, { tool = "burst", at = [1, 1], magnitude = 1 }])",
                                           0);
    std::vector<double> injected{get_stat(simulation, "injected")};
    simulation.advance_ticks(4, [&](Tick tick, const Stats& row) {
        EXPECT_EQ(tick, std::ssize(injected));
        injected.push_back(row[1]);
    });
    EXPECT_THAT(injected, ::testing::ElementsAre(1, 1, 1, 5, 5));
}

TEST(SceneFile, OverridesAreValidated) {
    Scene scene = parse_test_scene("engine = 'lattice'");
    scene.apply_overrides({" edges = \"wrap\" "});
    scene.apply_overrides({"fade=1e-2"});
    EXPECT_EQ(scene.parameters.at("edges"), Value("wrap"));
    EXPECT_EQ(scene.parameters.at("fade"), Value(0.01));
    for (const char* invalid_override :
         {"fade=nan", "fade=0,5", "fade=", "fade", "blur=yes", "directions=3", "widht=9"}) {
        EXPECT_THAT(capture_input_error([&] { scene.apply_overrides({invalid_override}); }), StartsWith("--set: "));
    }
}

} // namespace
} // namespace motes::testing
