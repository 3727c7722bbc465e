#pragma once

#include "engine/engine.hpp"
#include "state/migration.hpp"

namespace motes {

/// A file that `--dump` can write.
struct ExportFile {
    std::string name;       ///< Includes the extension.
    std::string first_line; ///< Identifies a text file as part of a dump.
};

/// Describes an engine's text format, for files and the clipboard.
struct TextFormat {
    std::string extension;
    /// Without a `position`, the action loads `text` as a file.
    Action (*make_paste_action)(std::string text, std::optional<Vec2> position) = nullptr;
    std::string cut_tool; ///< The tool that deletes the selection.
};

/// The static description of an engine, available before an instance exists.
struct EngineDescriptor {
    std::string name;
    std::string default_scene;
    double ticks_per_second = 60;
    SettingList parameters;
    SettingList material_keys;
    SettingList reaction_keys;
    std::size_t max_material_count = 0;
    std::vector<std::string> views; ///< The first is the default.
    std::string software_view;      ///< Overrides the default view on software OpenGL, if not empty.
    std::optional<TextFormat> text_format;
    std::vector<ExportFile> export_files;
    std::vector<Migration> migrations; ///< In order of version. A version that changed nothing has none.

    /// Raise it when a release computes different physics fields from the same scene. A save's history is replayed only
    /// by the version that wrote it.
    std::uint32_t physics_version = 1;
    bool is_cpu_only = false;
    bool supports_interpolation = false; ///< Frames respect `ViewRequest::interpolation_delay`.
    bool has_tool_menu = false;          ///< The panel lists the tools in a drop-down.

    /// Throws InputError for errors that per-key validation misses, such as a reference to an undefined material.
    void (*validate_material)(const Material& material, const std::vector<Material>& materials) = nullptr;

    /// Throws InputError if `action` uses a name that `parameters` does not define. For an action that sets parameters,
    /// it validates `materials` instead.
    void (*validate_names)(const ValueMap& parameters, const std::vector<Material>& materials,
                           const Action& action) = nullptr;
    std::vector<Tool> (*create_tools)(const std::vector<Material>& materials) = nullptr;
    std::size_t (*estimate_memory)(const ValueMap& parameters) = nullptr;

    /// `stream` must outlive the engine.
    std::unique_ptr<Engine> (*create_engine)(Stream& stream, const ValueMap& parameters,
                                             const std::vector<Material>& materials, Random random) = nullptr;
};

using EngineList = std::vector<EngineDescriptor>;

} // namespace motes
