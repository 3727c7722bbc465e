#pragma once

#include <imgui.h>

namespace motes {

inline const ImVec4 panel_color{0.075F, 0.078F, 0.11F, 1};
inline const ImVec4 accent_color{1.0F, 0.66F, 0.26F, 1};
inline const ImVec4 selection_color{0.36F, 0.25F, 0.56F, 1};
inline const ImVec4 alert_color{0.80F, 0.17F, 0.24F, 1};

/// Sets the font and style. `scale` multiplies all sizes; `density` multiplies only the font's raster resolution.
void apply_theme(float scale, float density);

/// Converts a multiple of the font size to ImGui coordinates, so that the layout follows the UI scale.
inline float em_to_pixels(float length_em) {
    return length_em * ImGui::GetFontSize();
}

} // namespace motes
