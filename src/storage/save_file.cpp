#include "storage/save_file.hpp"

#include "base/error.hpp"
#include "base/format.hpp"
#include "graphics/codecs/codecs.hpp"
#include "scene/scene_catalog.hpp"
#include "scene/scene_reader.hpp"
#include "scene/scene_writer.hpp"
#include "simulation/simulation.hpp"
#include "storage/archive.hpp"

#include <sstream>
#include <xxhash.h>

namespace motes {
namespace {

constexpr std::size_t max_layout_bytes = std::size_t{1} << 20U;
constexpr std::size_t max_total_image_bytes = 4 * max_image_file_bytes;

/// A scene's past is stored like the scene itself, in entries with this prefix, and has size limits of its own.
constexpr const char* past_prefix = "past/";

/// Parsing a scene takes up to this many bytes of memory for each byte of its text.
constexpr std::size_t parser_bytes_per_text_byte = 32;

/// Collects the PNG files that a scene's text references. Each file name contains a hash of the contents.
class ImageFiles {
public:
    explicit ImageFiles(std::string name_prefix) : name_prefix_(std::move(name_prefix)) {}

    ImageNameFunction get_name_function() {
        return [this](const DecodedImage& image) { return add_image(image); };
    }

    const std::map<std::string, std::string>& get_files() const { return files_; }
    std::size_t get_total_bytes() const { return total_bytes_; }

private:
    std::string add_image(const DecodedImage& image) {
        std::string& name = names_[&image];
        if (name.empty()) {
            std::string file = encode_png(image);
            total_bytes_ += file.size();
            if (file.size() > max_image_file_bytes || total_bytes_ > max_total_image_bytes) {
                throw InputError(format_text(
                    "the scene's images, encoded as PNG, exceed the limit of {} MiB each or {} MiB in total",
                    max_image_file_bytes >> 20U, max_total_image_bytes >> 20U));
            }
            name = format_text("{}{:016x}.png", name_prefix_, XXH3_64bits(file.data(), file.size()));
            files_[name] = std::move(file);
        }
        return name;
    }

    std::string name_prefix_;
    std::map<const DecodedImage*, std::string> names_;
    std::map<std::string, std::string> files_;
    std::size_t total_bytes_ = 0;
};

void validate_scene_text_size(const std::string& text) {
    if (text.size() > max_scene_bytes) {
        throw InputError(format_text("the scene's actions serialize to {} bytes, which exceeds the limit of {} MiB",
                                     text.size(), max_scene_bytes >> 20U));
    }
}

void validate_entry_size(const ArchiveReader& archive, std::string_view prefix, std::size_t max_bytes) {
    if (archive.get_uncompressed_bytes(prefix) > max_bytes) {
        throw InputError(
            format_text("the save entry {} is larger than the limit of {} MiB", quote_text(prefix), max_bytes >> 20U));
    }
}

std::string read_entry(ArchiveReader& archive, const std::string& name, std::size_t max_bytes = max_scene_bytes) {
    validate_entry_size(archive, name, max_bytes);
    std::string contents;
    archive.decompress_entry(name, [&](std::span<const std::byte> bytes) {
        contents.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    });
    return contents;
}

void write_integers(ArchiveWriter& archive, const std::string& name, const std::vector<std::int64_t>& values) {
    archive.add_entry(name, std::as_bytes(std::span(values)));
}

/// Returns the non-negative integers of an entry that consists of rows of `column_count`.
std::vector<std::int64_t> read_integers(ArchiveReader& archive, const std::string& name, std::size_t column_count,
                                        std::optional<std::size_t> row_count) {
    const std::string bytes = read_entry(archive, name);
    const std::size_t row_bytes = column_count * sizeof(std::int64_t);
    const std::size_t expected_bytes = row_count.value_or(bytes.size() / row_bytes) * row_bytes;
    if (bytes.size() != expected_bytes) {
        reject_field(name, format_text("has {} bytes, expected {}", bytes.size(), expected_bytes));
    }
    std::vector<std::int64_t> values(bytes.size() / sizeof(std::int64_t));
    std::ranges::copy(std::as_bytes(std::span(bytes)), std::as_writable_bytes(std::span(values)).begin());
    for (std::size_t index = 0; index < values.size(); ++index) {
        validate_field_value(name, index, static_cast<double>(values[index]), 0, 1e15);
    }
    return values;
}

void write_checkpoint(ArchiveWriter& archive, const std::string& prefix, const Checkpoint& checkpoint) {
    write_integers(archive, prefix + "clock",
                   {checkpoint.tick, static_cast<std::int64_t>(checkpoint.tick_action_count)});
    std::string layouts;
    for (const StateSnapshot::Entry& entry : checkpoint.state->get_entries()) {
        layouts += entry.layout.name + " " + entry.layout.format_type() + "\n";
    }
    archive.add_entry(prefix + "fields", std::as_bytes(std::span(layouts)));
    for (const StateSnapshot::Entry& entry : checkpoint.state->get_entries()) {
        const std::string name = prefix + "state/" + entry.layout.name;
        checkpoint.state->read_entry(entry, [&](std::span<const std::byte> chunk) { archive.add_entry(name, chunk); });
    }
}

/// Holds the text and images of a scene. The constructor checks the size limits, before anything is written.
class EncodedScene {
public:
    explicit EncodedScene(const Scene& scene)
        : text_(serialize_scene(scene, {}, "", images_.get_name_function())), checkpoint_(scene.start_checkpoint) {
        validate_scene_text_size(text_);
    }

    /// Returns the size of the entries before compression.
    std::size_t get_total_bytes() const {
        return text_.size() + images_.get_total_bytes() + (checkpoint_ ? checkpoint_->state->get_total_bytes() : 0);
    }

    void write_entries(ArchiveWriter& archive, const std::string& prefix) const {
        archive.add_entry(prefix + "scene", std::as_bytes(std::span(text_)));
        for (const auto& [name, image_file] : images_.get_files()) {
            archive.add_entry(format_text("{}file/{}", prefix, name), std::as_bytes(std::span(image_file)));
        }
        if (checkpoint_) {
            write_checkpoint(archive, prefix, *checkpoint_);
        }
    }

private:
    ImageFiles images_{""};
    std::string text_;
    std::optional<Checkpoint> checkpoint_;
};

/// Writes nothing if the past of `scene` exceeds a size limit, the free memory or `free_disk_bytes`.
void write_past(ArchiveWriter& archive, const Scene& scene, std::uintmax_t free_disk_bytes) {
    // A second state of the same tick would double the file, and give nothing to rewind to.
    if (!scene.has_usable_past() ||
        (scene.past->start_checkpoint && scene.past->get_first_tick() == scene.get_first_tick())) {
        return;
    }
    std::optional<EncodedScene> past;
    try {
        past.emplace(*scene.past);
    } catch (const std::exception&) {
        return;
    }
    std::vector<std::int64_t> edit_counts;
    for (const auto& [tick, edit_count] : scene.edit_counts) {
        edit_counts.append_range(std::array{tick, static_cast<std::int64_t>(edit_count)});
    }
    if (past->get_total_bytes() + std::span(edit_counts).size_bytes() < free_disk_bytes) {
        write_integers(archive, "past/physics_version", {scene.engine->physics_version});
        write_integers(archive, "past/edit_counts", edit_counts);
        past->write_entries(archive, past_prefix);
    }
}

/// Returns the state in the current format, with any bytes beyond `memory_limit` on disk. Migrations can also change
/// `scene`.
std::shared_ptr<StateSnapshot> read_state(ArchiveReader& archive, const std::string& prefix, Scene& scene,
                                          std::size_t memory_limit) {
    const std::string state_prefix = prefix + "state/";
    const std::size_t state_bytes = archive.get_uncompressed_bytes(state_prefix);
    require_free_memory(state_bytes + std::max(state_bytes, scene.engine->estimate_memory(scene.parameters)),
                        *create_cpu_device());
    const auto state = std::make_shared<StateSnapshot>(memory_limit);
    for (const std::string& name : archive.list_entries(state_prefix)) {
        state->add_entry({name}, [&](const ChunkSink& sink) { archive.decompress_entry(state_prefix + name, sink); });
    }
    std::istringstream layouts(read_entry(archive, prefix + "fields", max_layout_bytes));
    for (std::string line; std::getline(layouts, line);) {
        state->set_entry_layout(parse_field_layout(line));
    }
    for (const Migration& migration : scene.engine->migrations) {
        if (migration.from_version >= archive.get_version()) {
            migration.migrate_world({scene.parameters, scene.materials, *state});
        }
    }
    return state;
}

/// Reads the entries that start with `prefix`. Only a past can lack a checkpoint, and then starts at tick 0.
Scene read_scene_entries(ArchiveReader& archive, const std::string& prefix, const EngineList& engines,
                         std::size_t state_memory_limit) {
    const bool has_checkpoint = prefix.empty() || archive.get_uncompressed_bytes(prefix + "clock") > 0;
    const std::vector<std::int64_t> clock_values =
        has_checkpoint ? read_integers(archive, prefix + "clock", 2, 1) : std::vector<std::int64_t>(2);
    validate_entry_size(archive, prefix + "file/", max_total_image_bytes);
    const SceneLoadContext context{.read_image =
                                       [&](const std::string& name) {
                                           return read_entry(archive, prefix + "file/" + name, max_total_image_bytes);
                                       },
                                   .saved_tick = clock_values[0],
                                   .save_version = archive.get_version()};
    Scene scene = parse_scene(read_entry(archive, prefix + "scene"), "scene entry", engines, context);
    if (has_checkpoint) {
        const std::shared_ptr<StateSnapshot> state = read_state(archive, prefix, scene, state_memory_limit);
        scene.start_checkpoint = Checkpoint{.tick = clock_values[0],
                                            .parameters = scene.parameters,
                                            .tick_action_count = static_cast<std::uint64_t>(clock_values[1]),
                                            .state = state};
    }
    return scene;
}

bool is_past_of(const Scene& past, const Scene& scene) {
    const Tick last_tick = past.actions.empty() ? past.get_first_tick() : past.actions.back().tick;
    return past.engine == scene.engine && past.materials == scene.materials && last_tick <= scene.get_first_tick();
}

/// Leaves `scene` unchanged if the archive has no past that this release can replay.
void read_past(ArchiveReader& archive, const EngineList& engines, Scene& scene) {
    if (archive.get_uncompressed_bytes(past_prefix) == 0) {
        return;
    }
    try {
        if (std::cmp_not_equal(read_integers(archive, "past/physics_version", 1, 1).front(),
                               scene.engine->physics_version)) {
            return;
        }
        const std::shared_ptr<Device> cpu = create_cpu_device();
        require_free_memory(parser_bytes_per_text_byte * archive.get_uncompressed_bytes("past/scene"), *cpu);
        const auto past =
            std::make_shared<const Scene>(read_scene_entries(archive, past_prefix, engines, cpu->get_free_bytes() / 8));
        // The past must leave enough memory to run the saved state.
        require_free_memory(scene.engine->estimate_memory(scene.parameters), *cpu);
        const std::vector<std::int64_t> edit_counts = read_integers(archive, "past/edit_counts", 2, std::nullopt);
        if (is_past_of(*past, scene)) {
            for (std::size_t index = 0; index < edit_counts.size(); index += 2) {
                scene.edit_counts[edit_counts[index]] = edit_counts[index + 1];
            }
            scene.past = past;
        }
    } catch (const std::exception&) {
        scene.edit_counts.clear();
    }
}

} // namespace

std::uint64_t write_save(const Scene& scene, AtomicFile& file) {
    ArchiveWriter archive(file);
    EncodedScene(scene).write_entries(archive, "");
    std::error_code ignored; // On an error, the available space is the maximum value.
    write_past(archive, scene, std::filesystem::space(file.get_temporary_path(), ignored).available);
    return archive.write_trailer();
}

Scene read_save(const Path& path, const EngineList& engines) {
    return with_error_context(path.string(), [&] {
        ArchiveReader archive(path);
        Scene scene = read_scene_entries(archive, "", engines, std::numeric_limits<std::size_t>::max());
        read_past(archive, engines, scene);
        return scene;
    });
}

Path export_scene(const Scene& scene, const Path& path, const EngineList& engines, OverwritePolicy existing) {
    AtomicFile file(path);
    const std::string stem = scene.engine->name + "-";
    std::string save_name;
    if (scene.start_checkpoint) {
        Scene start_scene = scene;
        start_scene.actions.clear();
        AtomicFile save_file(path.parent_path() / (stem + "start" + std::string(save_extension)));
        save_name = format_text("{}{:016x}{}", stem, write_save(start_scene, save_file), save_extension);
        save_file.close();
        std::filesystem::rename(save_file.get_temporary_path(), path.parent_path() / save_name);
    }
    ImageFiles images(stem);
    const std::string text = serialize_scene(scene, make_empty_scene(*scene.engine, engines).materials, save_name,
                                             images.get_name_function());
    validate_scene_text_size(text);
    for (const auto& [name, image_file] : images.get_files()) {
        write_file(path.parent_path() / name, image_file, OverwritePolicy::replace);
    }
    file.write(text);
    return file.commit(existing);
}

} // namespace motes
