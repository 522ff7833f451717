// Colours and fonts that the panes and the plots share.
#pragma once

#include <QColor>
#include <QFont>

namespace vergence {

/// Dark in both themes, since a light surround would drown the pictures.
inline constexpr QColor kCanvasColor(36, 37, 40);
inline constexpr QColor kCanvasTextColor(200, 200, 204);

inline QFont in_bold(QFont font) {
  font.setBold(true);
  return font;
}

/// For ticks and captions.
inline QFont in_small(QFont font) {
  font.setPointSizeF(font.pointSizeF() * 0.85);
  return font;
}

}  // namespace vergence
