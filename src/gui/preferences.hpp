#pragma once

#include "gui/notification_queue.hpp"
#include "schema/setting.hpp"
#include "video/video_writer.hpp"

namespace motes {

struct CaptureSize {
    std::string_view name;
    Size size;        ///< An empty size selects the size of the view.
    bool should_crop; ///< If true, a wide world fills the height and is cropped at the sides, not scaled down.
};

/// The video, screenshot and text options, persisted in settings.toml.
class Preferences {
public:
    static const SettingList& get_settings();

    explicit Preferences(NotificationQueue& notifications);

    const Value& get_value(const std::string& name) const { return values_.at(name); }
    void set_value(const std::string& name, const Value& value);

    std::string get_video_extension() const { return "." + get_string("format"); }
    double get_text_scale() const { return get_integer("text_size") / 100.0; }
    CaptureSize get_capture_size() const;
    VideoSettings get_video_settings(Size frame_size) const;

private:
    int get_integer(const std::string& name) const { return static_cast<int>(std::get<double>(get_value(name))); }
    const std::string& get_string(const std::string& name) const { return std::get<std::string>(get_value(name)); }

    NotificationQueue& notifications_;
    ValueMap values_ = get_default_values(get_settings());
};

} // namespace motes
