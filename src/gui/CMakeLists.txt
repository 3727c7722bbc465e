pkg_check_modules(sdl REQUIRED IMPORTED_TARGET sdl2)
pkg_check_modules(imgui REQUIRED IMPORTED_TARGET imgui)
motes_add_module(gui
    SOURCES app.cpp capture_manager.cpp display_connection.cpp document_manager.cpp file_dialog.cpp input/keyboard.cpp
            input/mouse_controller.cpp input/shortcuts.cpp notification_queue.cpp panels/control_panel.cpp
            panels/gallery.cpp panels/overlays.cpp panels/timeline_bar.cpp panels/tool_panel.cpp panels/widgets.cpp
            preferences.cpp theme.cpp thumbnail_cache.cpp window.cpp
    DEPENDS motes_simulation_thread motes_render motes_video PkgConfig::imgui PkgConfig::sdl)
