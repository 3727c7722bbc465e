#include "video/video_writer.hpp"

#include "base/error.hpp"
#include "base/format.hpp"

#include <algorithm>
#include <cstring>
#include <fstream>
#include <ranges>
#include <sstream>
#include <system_error>

namespace motes {
namespace {

using Arguments = std::vector<std::string>;

/// Viewers slow a GIF down to 10 frames a second if its frames last less than 1/50 s.
constexpr int max_gif_fps = 50;

/// Splits `options` at whitespace, so it must not contain a path.
Arguments split_options(const std::string& options) {
    std::istringstream stream(options);
    return {std::istream_iterator<std::string>(stream), {}};
}

/// The "file:" prefix keeps ffmpeg from parsing a colon as a protocol, or a leading dash as an option.
Arguments make_file_argument(const Path& path) {
    return {"file:" + path.string()};
}

std::unique_ptr<Process> start_ffmpeg(std::initializer_list<Arguments> parts) {
    Arguments arguments = split_options("ffmpeg -hide_banner -nostdin -loglevel error -xerror -y");
    for (const Arguments& part : parts) {
        arguments.append_range(part);
    }
    try {
        return std::make_unique<Process>(arguments);
    } catch (const std::system_error& error) {
        throw std::runtime_error(
            format_text("{}; videos need the ffmpeg program (on Debian: sudo apt install ffmpeg)", error.what()));
    }
}

std::string_view get_encoder_name(VideoFormat format) {
    constexpr std::array<std::string_view, 3> names{"libx264", "libvpx-vp9", "libx264rgb"};
    return names.at(static_cast<std::size_t>(format));
}

bool lacks_encoder(std::string_view encoder) {
    const std::string list = start_ffmpeg({{"-encoders"}})->wait_for_exit().output;
    return list.starts_with("Encoders:") && !list.contains(format_text(" {} ", encoder));
}

/// Returns the first line that ffmpeg itself printed, as opposed to the dynamic loader.
std::string get_first_error(std::string_view errors) {
    for (const auto range : std::views::split(errors, '\n')) {
        const std::string_view line(range);
        if (!line.empty() && !line.contains("ld.so:") && !line.contains("no version information available")) {
            return std::string(line);
        }
    }
    return "";
}

/// Returns the number of frames that can be read from the video at `path`, without decoding them.
std::ptrdiff_t count_frames(const Path& path) {
    const Process::Result result =
        start_ffmpeg({{"-i"}, make_file_argument(path), split_options("-c copy -f framecrc -")})->wait_for_exit();
    const auto is_frame = [](const auto& line) { return std::string_view(line).starts_with("0,"); };
    return result.exit_status == 0 ? std::ranges::count_if(std::views::split(result.output, '\n'), is_frame) : 0;
}

bool has_gif_trailer(const Path& path) {
    std::ifstream gif(path, std::ios::binary);
    return gif.seekg(-1, std::ios::end).get() == ';';
}

std::string get_intermediate_options(VideoFormat format, const VideoSettings& settings) {
    // Players assume BT.709 and need even sizes. Tags alone would shift the colors. From version 7.1, ffmpeg takes
    // the tags from the frames, and before that from the options.
    const std::string compatibility_options =
        "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709:out_range=tv,format=yuv420p,"
        "setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709:range=tv "
        "-colorspace bt709 -color_primaries bt709 -color_trc bt709 -color_range tv";
    const int quality_level = static_cast<int>(settings.quality);
    switch (format) {
    case VideoFormat::mp4:
        return format_text("{} -preset veryfast -crf {} -g {} -f mp4 "
                           "-movflags +frag_keyframe+empty_moov+default_base_moof+negative_cts_offsets",
                           compatibility_options, 26 - 7 * quality_level, 2 * settings.fps);
    case VideoFormat::webm:
        return format_text("{} -deadline realtime -cpu-used 7 -row-mt 1 -b:v 0 -crf {} -f webm", compatibility_options,
                           38 - 11 * quality_level);
    case VideoFormat::gif: break;
    }
    // The intermediate file of a GIF is lossless, because the palette depends on all frames.
    return "-preset ultrafast -qp 0 -f mp4 -movflags +frag_keyframe+empty_moov+default_base_moof";
}

Path get_intermediate_path(Path target, VideoFormat format) {
    return target.replace_extension(format == VideoFormat::webm ? ".take.webm" : ".take.mp4");
}

} // namespace

VideoFormat get_video_format(const Path& path) {
    const auto* match = std::ranges::find(video_extensions, get_extension(path));
    if (match == video_extensions.end()) {
        throw InputError(escape_control_characters(path.string()) +
                         ": the video file name must end in .mp4, .webm or .gif");
    }
    return static_cast<VideoFormat>(match - video_extensions.begin());
}

VideoWriter::VideoWriter(const Path& target, const VideoSettings& settings)
    : format_(get_video_format(target)), settings_(settings), target_(target), output_file_(target),
      intermediate_file_(get_intermediate_path(target, format_)),
      encoder_(start_ffmpeg(
          {split_options(format_text("-f rawvideo -pixel_format rgb0 -video_size {}x{} -framerate {} -i pipe:0",
                                     settings.size.width, settings.size.height, settings.fps)),
           {"-c:v", std::string(get_encoder_name(format_))},
           split_options(get_intermediate_options(format_, settings)),
           make_file_argument(intermediate_file_.get_temporary_path())})) {
    intermediate_file_.copy_permissions(target);
}

void VideoWriter::add_frame(const Image& image) {
    if (!encoder_->write_input(std::as_bytes(std::span(image.pixels)))) {
        throw_failure(encoder_->wait_for_exit(), "it stopped reading frames");
    }
    ++frame_count_;
}

void VideoWriter::throw_failure(const Process::Result& result, const std::string& default_cause) const {
    std::string cause = get_first_error(result.error_output);
    if (result.error_output.contains("No space left")) {
        cause = "the disk is full; free some space or choose another directory";
    } else if (lacks_encoder(get_encoder_name(format_))) {
        cause = format_text("this ffmpeg has no {} encoder; install one that has, or choose another format",
                            get_encoder_name(format_));
    } else {
        cause = format_text("ffmpeg failed ({})", cause.empty() ? default_cause : cause);
    }
    throw std::runtime_error(format_text("cannot write {}: {}", target_.string(), cause));
}

Process::Result VideoWriter::wait_for_success(Process& ffmpeg) const {
    Process::Result result = ffmpeg.wait_for_exit();
    if (result.exit_status != 0) {
        throw_failure(result, result.exit_status > 128 ? strsignal(result.exit_status - 128)
                                                       : format_text("exit status {}", result.exit_status));
    }
    return result;
}

// ffmpeg can exit with status 0 after a failed write, so the files are checked too.
void VideoWriter::require_all_frames(const Process::Result& result, const Path& path) const {
    if (const std::ptrdiff_t readable_count = count_frames(path); readable_count != frame_count_) {
        throw_failure(result, format_text("its output has {} of {} frames", readable_count, frame_count_));
    }
}

void VideoWriter::finish_encoding() {
    const Process::Result encode_result = wait_for_success(*encoder_);
    const auto convert_intermediate = [&](const Arguments& options, const Path& output) {
        return wait_for_success(*start_ffmpeg({{"-i"},
                                               make_file_argument(intermediate_file_.get_temporary_path()),
                                               options,
                                               make_file_argument(output)}));
    };
    // A device or pipe cannot be read back.
    const bool is_readable = std::filesystem::is_regular_file(output_file_.get_temporary_path());
    if (format_ != VideoFormat::gif) {
        Process::Result remux_result = convert_intermediate(
            split_options(format_ == VideoFormat::mp4 ? "-c copy -movflags +faststart -f mp4" : "-c copy -f webm"),
            output_file_.get_temporary_path());
        remux_result.error_output.insert(0, encode_result.error_output);
        require_all_frames(remux_result,
                           is_readable ? output_file_.get_temporary_path() : intermediate_file_.get_temporary_path());
        return;
    }
    require_all_frames(encode_result, intermediate_file_.get_temporary_path());
    // The palette needs a separate run: in a single run, ffmpeg would buffer every frame until it had the palette.
    const AtomicFile palette(Path(target_).replace_extension(".palette"));
    const int color_count = 64 << static_cast<int>(settings_.quality);
    convert_intermediate(split_options(format_text("-vf palettegen=max_colors={} -c:v png -f image2pipe", color_count)),
                         palette.get_temporary_path());
    Arguments options =
        split_options(format_text("-filter_complex "
                                  "[0:v]fps={}:eof_action=pass[frames];[frames][1:v]paletteuse=dither=bayer:"
                                  "bayer_scale=4:diff_mode=rectangle -f gif",
                                  std::min(settings_.fps, max_gif_fps)));
    options.insert(options.begin(), {"-f", "png_pipe", "-i", make_file_argument(palette.get_temporary_path()).front()});
    if (const Process::Result result = convert_intermediate(options, output_file_.get_temporary_path());
        is_readable && !has_gif_trailer(output_file_.get_temporary_path())) {
        throw_failure(result, "its output is incomplete");
    }
}

std::string VideoWriter::recover_partial_video() {
    encoder_.reset();
    std::error_code error;
    if (std::filesystem::file_size(intermediate_file_.get_temporary_path(), error) == 0 || error) {
        return "";
    }
    intermediate_file_.keep_temporary_file();
    return ". What was recorded is in " + intermediate_file_.get_temporary_path().string();
}

} // namespace motes
