#pragma once

#include "gui/document_manager.hpp"
#include "gui/thumbnail_cache.hpp"

namespace motes {

/// A grid of thumbnails over the view: the user's saves, the autosaves and the bundled scenes.
class Gallery {
public:
    Gallery(const EngineList& engines, const std::vector<Scene>& scenes) : scenes_(scenes), thumbnails_(engines) {}

    /// Selecting an item opens it through `client`, and clears `is_open`.
    void draw_items(const ViewArea& area, SimulationClient& client, bool& is_open);

private:
    struct Item {
        std::string scene_argument;
        std::string title;
        std::string description;
    };

    struct GallerySection {
        std::string title;
        std::vector<Item> items;
    };

    void populate_sections();
    bool draw_item(const Item& item, float width);

    const std::vector<Scene>& scenes_;
    ThumbnailCache thumbnails_;
    std::vector<GallerySection> sections_; ///< Empty while the gallery is closed.
};

/// Draws the modal dialog that restores recoverable autosaves, if there are any.
void draw_recovery_dialog(DocumentManager& documents);

} // namespace motes
