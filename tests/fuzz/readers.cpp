// This file defines the libFuzzer entry points for every file reader. `./dev fuzz READER` fuzzes one reader.

#include "base/assets.hpp"
#include "base/error.hpp"
#include "engines/registry.hpp"
#include "graphics/codecs/codecs.hpp"
#include "scene/scene_reader.hpp"
#include "scene/scene_writer.hpp"
#include "simulation/frame_builder.hpp"
#include "simulation/simulation.hpp"
#include "storage/archive.hpp"
#include "storage/save_file.hpp"
#include "storage/scene_loader.hpp"

#include <cstdlib>
#include <cstring>
#include <fstream>
#include <ranges>
#include <unistd.h>

namespace {

using namespace motes;

/// Separates the entry names and contents in an input that `write_save_input` packs into an archive.
constexpr std::string_view entry_separator = "\n\x01\x02\x03\n";

std::string_view get_reader_name() {
    const char* name = std::getenv("MOTES_READER");
    return name == nullptr ? "scene" : name;
}

Path get_temporary_path(const std::string& extension) {
    return std::filesystem::temp_directory_path() / ("motes-fuzz-" + std::to_string(getpid()) + extension);
}

void write_bytes(const Path& path, std::string_view bytes) {
    std::ofstream(path, std::ios::binary) << bytes;
}

/// Large scenes are valid, but running them would reduce the fuzzer's throughput.
bool is_small_scene(const Scene& scene) {
    const auto fits_memory_limit = [&](const ValueMap& changes) {
        return scene.engine->estimate_memory(merge_values(scene.parameters, changes)) < 4'000'000;
    };
    return fits_memory_limit({}) && std::ranges::all_of(scene.actions, [&](const Action& action) {
               return action.tool.empty()
                          ? fits_memory_limit(action.values)
                          : get_value_or(action.values, "dots", 0.0) < 50 &&
                                estimate_action_memory(action, scene.engine->create_tools(scene.materials)) < 1'000'000;
           });
}

void run_if_small(const Scene& scene) {
    if (is_small_scene(scene)) {
        Simulation simulation(scene, create_cpu_device({.thread_count = 1}));
        simulation.advance_ticks(3, [](Tick, const Stats&) {});
        build_single_frame(simulation, {scene.get_view_name(RendererType::software), scene.camera, {16, 12}});
        simulation.compute_hash();
    }
}

/// The checksum and the Zstandard decoder would reject nearly every mutation. This function therefore appends a valid
/// checksum to a packed `input`, and otherwise builds a new archive from the entries in `input`.
void write_save_input(std::string_view input, const Path& path) {
    if (input.starts_with("MOTES")) {
        const std::uint64_t checksum = XXH3_64bits(input.data(), input.size());
        write_bytes(path, std::string(input) + std::string(reinterpret_cast<const char*>(&checksum), sizeof checksum));
        return;
    }
    AtomicFile file(path);
    ArchiveWriter archive(file);
    std::optional<std::string_view> name;
    for (const auto part : std::views::split(input, entry_separator)) {
        if (name) {
            archive.add_entry(*name, std::as_bytes(std::span(part.begin(), part.end())));
        }
        name = name ? std::nullopt : std::optional(std::string_view(part.begin(), part.end()));
    }
    archive.write_trailer();
    file.commit(OverwritePolicy::replace);
}

void run_reader(std::string_view input) {
    const EngineList& engines = get_registered_engines();
    if (get_reader_name() == "picture") {
        decode_image(input);
    } else if (get_reader_name() == "board") {
        write_bytes(get_temporary_path(".txt"), input);
        run_if_small(load_scene(get_temporary_path(".txt"), engines));
    } else if (get_reader_name() == "save") {
        write_save_input(input, get_temporary_path(".motes"));
        const Scene save = read_save(get_temporary_path(".motes"), engines);
        run_if_small(save);
        if (save.has_usable_past()) {
            run_if_small(save.merge_past());
        }
    } else {
        const Scene scene = parse_scene(input, "fuzz", engines);
        // A scene that parses must also parse after serialization, because a save stores it as text.
        try {
            parse_scene(serialize_scene(scene, {}, "", {}), "round-trip", engines, {.saved_tick = 0});
        } catch (const InputError& error) {
            throw std::logic_error(error.what());
        }
        run_if_small(scene);
    }
}

/// Writes every engine's self-test scene, at minimal size, in the formats that the selected reader accepts.
void write_seed_corpus(const Path& corpus_directory) {
    for (const EngineDescriptor& engine : get_registered_engines()) {
        Scene scene = load_self_test_scene(engine, get_registered_engines());
        for (const Setting& parameter : engine.parameters) {
            if (parameter.requires_rebuild && parameter.type == Setting::Type::integer) {
                scene.parameters[parameter.name] = std::clamp(6.0, parameter.min, parameter.max);
            }
        }
        Simulation simulation(scene, create_cpu_device());
        simulation.advance_ticks(3);
        if (get_reader_name() == "scene") {
            write_bytes(corpus_directory / engine.name, get_assets().at("assets/checks/" + engine.name + ".toml"));
            write_bytes(corpus_directory / (engine.name + "-serialized"), serialize_scene(scene, {}, "", {}));
        } else if (get_reader_name() == "board") {
            write_bytes(corpus_directory / engine.name,
                        simulation.get_engine().export_text(TextExport::Scope::world).text);
        } else if (get_reader_name() == "save") {
            // A world that began at a save without a past uses every kind of entry.
            scene = scene.slice_from_checkpoint(simulation.capture_checkpoint(1U << 30U));
            scene.past.reset();
            simulation = Simulation(scene, create_cpu_device());
            simulation.advance_ticks(3);
            AtomicFile file(get_temporary_path(".motes"));
            write_save(simulation.get_scene().slice_from_checkpoint(simulation.capture_checkpoint(1U << 30U)), file);
            const std::string archive_bytes = read_file(file.commit(OverwritePolicy::replace), max_scene_bytes);
            write_bytes(corpus_directory / (engine.name + "-packed"),
                        archive_bytes.substr(0, archive_bytes.size() - sizeof(std::uint64_t)));
            std::string entries;
            ArchiveReader archive(get_temporary_path(".motes"));
            for (const std::string& name : archive.list_entries("")) {
                entries.append(name).append(entry_separator);
                archive.decompress_entry(name, [&](std::span<const std::byte> bytes) {
                    entries.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
                });
                entries.append(entry_separator);
            }
            write_bytes(corpus_directory / engine.name, entries);
        }
    }
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer chooses these names.
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
    if (const char* corpus_directory = std::getenv("MOTES_CORPUS");
        corpus_directory != nullptr && std::filesystem::is_empty(corpus_directory)) {
        write_seed_corpus(corpus_directory);
    }
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    try {
        run_reader({reinterpret_cast<const char*>(data), size});
    } catch (const InputError&) { // NOLINT(bugprone-empty-catch): rejecting the input is a valid result.
    }
    return 0;
}
// NOLINTEND(readability-identifier-naming)
