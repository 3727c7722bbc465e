#pragma once

#include "engine/descriptor.hpp"

#include <atomic>
#include <future>
#include <map>

namespace motes {

/// Thumbnails of scenes and saves, rendered one at a time in the background and stored in the cache directory.
class ThumbnailCache {
public:
    static constexpr Size size{320, 180};

    explicit ThumbnailCache(const EngineList& engines) : engines_(engines) {}
    ThumbnailCache(const ThumbnailCache&) = delete;
    ThumbnailCache& operator=(const ThumbnailCache&) = delete;
    ~ThumbnailCache();

    /// Returns the OpenGL texture for `scene_argument`, or 0 if it is unavailable. Starts loading the thumbnail if no
    /// other is in progress.
    unsigned request_texture(const std::string& scene_argument);

    /// Deletes all textures. Call it when the source files may have changed.
    void clear_textures();

private:
    const EngineList& engines_;
    std::map<std::string, unsigned> textures_;
    std::string pending_key_;
    std::atomic<bool> should_stop_ = false;
    std::future<Image> pending_image_;
};

} // namespace motes
