// Colours and fonts that the panes and the plots share.
#pragma once

#include <QColor>
#include <QFont>
#include <QPalette>

namespace vergence {

/// The canvas is dark in both themes, since a light surround would drown the pictures.
inline constexpr QColor kCanvasColor(36, 37, 40);
inline constexpr QColor kCanvasTextColor(200, 200, 204);

inline QFont bold_font(QFont font) {
  font.setBold(true);
  return font;
}

/// The font for ticks and captions.
inline QFont small_font(QFont font) {
  font.setPointSizeF(font.pointSizeF() * 0.85);
  return font;
}

inline bool is_dark(const QPalette& theme) {
  return theme.window().color().lightness() < 128;
}

/// A palette's own colour for links often stays dark blue in a dark theme.
inline QColor link_color(const QPalette& theme) {
  return is_dark(theme) ? QColor(140, 190, 255) : QColor(20, 90, 180);
}

}  // namespace vergence
