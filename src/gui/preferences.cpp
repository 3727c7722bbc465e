#include "gui/preferences.hpp"

#include "base/error.hpp"
#include "scene/scene_reader.hpp"
#include "scene/scene_writer.hpp"

#include <algorithm>

namespace motes {
namespace {

constexpr std::size_t max_settings_file_bytes = 1 << 20;
constexpr int max_line_count = 1000;

const std::vector<CaptureSize> capture_sizes{{"window", {}, false},          {"720p", {1280, 720}, false},
                                             {"1080p", {1920, 1080}, false}, {"4K", {3840, 2160}, false},
                                             {"square", {1080, 1080}, true}, {"vertical", {1080, 1920}, true},
                                             {"custom", {}, false}};

Path get_settings_path() {
    return get_xdg_directory(XdgDirectory::config) / "settings.toml";
}

/// Parses each line separately, so that an invalid line does not discard the valid lines.
ValueMap read_settings(const std::function<void(const InputError&)>& report_error) {
    ValueMap values;
    const std::string text =
        std::filesystem::exists(get_settings_path()) ? read_file(get_settings_path(), max_settings_file_bytes) : "";
    std::string preceding_newlines; // The padding preserves line numbers in error messages.
    for (const auto line : std::views::split(text, '\n') | std::views::take(max_line_count)) {
        try {
            values = merge_values(values, parse_values(preceding_newlines + std::string(std::from_range, line) + "\n",
                                                       get_settings_path(), Preferences::get_settings()));
        } catch (const InputError& error) {
            report_error(error);
        }
        preceding_newlines += '\n';
    }
    return values;
}

Setting make_choice_setting(const char* name, const char* default_value, NameList options, const char* help) {
    return {.name = name,
            .type = Setting::Type::choice,
            .default_value = default_value,
            .choices = std::move(options),
            .help = help};
}

Setting make_integer_setting(const char* name, double default_value, double min_value, double max_value,
                             const char* help, const char* unit = "") {
    return {.name = name,
            .type = Setting::Type::integer,
            .default_value = default_value,
            .min = min_value,
            .max = max_value,
            .unit = unit,
            .help = help,
            .requires_rebuild = true};
}

} // namespace

const SettingList& Preferences::get_settings() {
    static const SettingList settings{
        make_choice_setting("format", "mp4", {"mp4", "webm", "gif"}, "Of videos."),
        make_choice_setting("size", "window", get_names(capture_sizes), "Of videos and pictures."),
        make_integer_setting("width", 800, 2, max_image_side, "Of the custom size."),
        make_integer_setting("height", 600, 2, max_image_side, "Of the custom size."),
        make_integer_setting("frame_rate", 30, 1, max_fps, "Frames a second."),
        make_choice_setting("quality", "good", {quality_names.begin(), quality_names.end()}, "Of videos."),
        make_integer_setting("text_size", 100, 50, 300,
                             "Of the panel and messages. Keys: Ctrl+- and Ctrl+=", "percent"),
    };
    return settings;
}

Preferences::Preferences(NotificationQueue& notifications) : notifications_(notifications) {
    notifications.run_and_report_errors([&] {
        values_ = merge_values(values_, read_settings([&](const InputError& error) {
                                   notifications.post_notification({get_error_message(error), true});
                               }));
    });
}

void Preferences::set_value(const std::string& name, const Value& value) {
    values_[name] = value;
    notifications_.run_and_report_errors([&] {
        // The file is read again, because the user or another instance may have changed other keys.
        const ValueMap values =
            merge_values(merge_values(values_, read_settings([](const InputError&) {})), {{name, value}});
        create_directory_tree(get_settings_path().parent_path());
        write_file(get_settings_path(), serialize_values(values), OverwritePolicy::replace);
    });
}

CaptureSize Preferences::get_capture_size() const {
    return get_string("size") == "custom" ? CaptureSize{"custom", {get_integer("width"), get_integer("height")}, false}
                                          : find_by_name(capture_sizes, "size", get_string("size"));
}

VideoSettings Preferences::get_video_settings(Size frame_size) const {
    return {frame_size, get_integer("frame_rate"),
            static_cast<Quality>(std::ranges::find(quality_names, get_string("quality")) - quality_names.begin())};
}

} // namespace motes
