#include "ui/window/theme.h"

#include <QApplication>
#include <QPalette>
#include <QSettings>

namespace vergence {
namespace {

QPalette make_palette(QColor window, QColor base, QColor text) {
  QPalette palette(window, window);
  palette.setColor(QPalette::Base, base);
  palette.setColor(QPalette::AlternateBase, window);
  palette.setColor(QPalette::Highlight, {48, 124, 214});
  palette.setColor(QPalette::HighlightedText, Qt::white);
  palette.setColor(QPalette::PlaceholderText, {140, 140, 140});
  for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
    palette.setColor(role, text);
    palette.setColor(QPalette::Disabled, role, {140, 140, 140});
  }
  return palette;
}

}  // namespace

void set_theme(Theme theme) {
  QSettings().setValue("theme", static_cast<int>(theme));
  if (theme == Theme::Light) {
    QApplication::setPalette(make_palette({241, 241, 243}, Qt::white, {28, 28, 30}));
  } else if (theme == Theme::Dark) {
    QApplication::setPalette(make_palette({56, 58, 63}, {38, 39, 43}, {232, 232, 235}));
  } else {
    QApplication::setPalette({});
  }
}

Theme remembered_theme() {
  return static_cast<Theme>(QSettings().value("theme").toInt());
}

}  // namespace vergence
