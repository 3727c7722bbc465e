#include "gui/thumbnail_cache.hpp"

#include "base/format.hpp"
#include "graphics/codecs/codecs.hpp"
#include "gui/job_queue.hpp"
#include "gui/window.hpp"
#include "render/offscreen.hpp"
#include "simulation/batch_runner.hpp"
#include "simulation/frame_builder.hpp"
#include "storage/scene_loader.hpp"

#include <epoxy/gl.h>
#include <utility>

namespace motes {
namespace {

namespace fs = std::filesystem;

/// A bundled scene runs for this duration, or to its end, before its thumbnail is rendered.
constexpr double warmup_seconds = 5;

Image render_thumbnail(const std::string& scene_argument, const EngineList& engines,
                       const std::atomic<bool>& should_stop) {
    const Scene scene = load_scene(scene_argument, engines);
    Simulation simulation(scene, create_cpu_device({.thread_count = std::max(1, get_available_thread_count() - 1)}));
    const Tick tick_count =
        scene.start_checkpoint
            ? 0
            : std::min(scene.ticks, static_cast<Tick>(warmup_seconds * scene.engine->ticks_per_second));
    if (!BatchRunner(simulation, scene.get_first_tick() + tick_count, [&](const Simulation&) {
             return !should_stop;
         }).run_to_end()) {
        return {};
    }
    return create_offscreen_renderer().render_frame(build_single_frame(
        simulation, {scene.get_view_name(RendererType::software), scene.camera, ThumbnailCache::size}));
}

/// Returns an empty image on failure. The error is reported when the user opens the file.
Image load_or_render_thumbnail(const std::string& scene_argument, const EngineList& engines,
                               const std::atomic<bool>& should_stop) {
    const Path path = get_xdg_directory(XdgDirectory::cache) / "thumbnails" /
                      format_text("{:016x}.png", std::hash<std::string>()(scene_argument));
    Image image;
    try {
        // A bundled scene has the modification time of the executable.
        if (fs::exists(path) &&
            fs::last_write_time(path) >
                fs::last_write_time(scene_argument.starts_with('/') ? scene_argument : "/proc/self/exe")) {
            return decode_image(read_file(path, max_image_file_bytes))->to_image();
        }
        if (image = render_thumbnail(scene_argument, engines, should_stop); !image.pixels.empty()) {
            create_directory_tree(path.parent_path());
            write_file(path, encode_png(DecodedImage(image)), OverwritePolicy::replace);
        }
    } catch (const std::exception&) { // NOLINT(bugprone-empty-catch)
    }
    return image;
}

GLuint upload_texture(const Image& image) {
    GLuint texture = 0;
    if (!image.pixels.empty()) {
        glGenTextures(1, &texture);
        glBindTexture(GL_TEXTURE_2D, texture);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, image.size.width, image.size.height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                     image.pixels.data());
    }
    return texture;
}

} // namespace

ThumbnailCache::~ThumbnailCache() {
    should_stop_ = true;
    clear_textures();
}

unsigned ThumbnailCache::request_texture(const std::string& scene_argument) {
    if (is_ready(pending_image_)) {
        textures_[pending_key_] = upload_texture(pending_image_.get());
    }
    if (const auto it = textures_.find(scene_argument); it != textures_.end()) {
        return it->second;
    }
    if (!pending_image_.valid()) {
        pending_key_ = scene_argument;
        pending_image_ = std::async(std::launch::async, [this, scene_argument] {
            Image image = load_or_render_thumbnail(scene_argument, engines_, should_stop_);
            Window::wake_event_loop();
            return image;
        });
    }
    return 0;
}

void ThumbnailCache::clear_textures() {
    for (const auto& [scene_argument, texture] : std::exchange(textures_, {})) {
        glDeleteTextures(1, &texture);
    }
}

} // namespace motes
