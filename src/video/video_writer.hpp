#pragma once

#include "base/files.hpp"
#include "base/subprocess.hpp"
#include "graphics/frame.hpp"

#include <array>
#include <cstdint>
#include <memory>
#include <string_view>

namespace motes {

inline constexpr int max_image_side = 8192;
inline constexpr int max_fps = 240;

enum class VideoFormat : std::uint8_t { mp4, webm, gif };
inline constexpr std::array<std::string_view, 3> video_extensions{".mp4", ".webm", ".gif"};

enum class Quality : std::uint8_t { small, good, best };
inline constexpr std::array<std::string_view, 3> quality_names{"small", "good", "best"};

struct VideoSettings {
    Size size{1280, 720};
    int fps = 30;
    Quality quality = Quality::good;
};

/// Throws InputError unless the path ends in one of `video_extensions`.
VideoFormat get_video_format(const Path& path);

/// Encodes a video with the ffmpeg program. Frames first go to an intermediate file that stays playable if it is
/// truncated; `finish_encoding` converts that to the final, widely compatible file.
class VideoWriter {
public:
    VideoWriter(const Path& target, const VideoSettings& settings);

    void add_frame(const Image& image);
    void finish_encoding();
    Path commit(OverwritePolicy policy) { return output_file_.commit(policy); }

    /// After a failure, keeps the intermediate file unless it is empty. Returns a sentence to append to the error
    /// message, or "".
    std::string recover_partial_video();

private:
    [[noreturn]] void throw_failure(const Process::Result& result, const std::string& default_cause) const;
    Process::Result wait_for_success(Process& ffmpeg) const;
    void require_all_frames(const Process::Result& result, const Path& path) const;

    VideoFormat format_;
    VideoSettings settings_;
    Path target_;
    AtomicFile output_file_;
    AtomicFile intermediate_file_;
    std::unique_ptr<Process> encoder_;
    std::ptrdiff_t frame_count_ = 0;
};

} // namespace motes
