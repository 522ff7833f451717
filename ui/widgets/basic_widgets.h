#pragma once

#include <QLabel>
#include <QScrollArea>

namespace vergence {

/// Makes a label for text that may hold a file's name, which a default label could take for markup.
inline QLabel* make_plain_label(const QString& object_name = {}) {
  auto* label = new QLabel;
  label->setObjectName(object_name);
  label->setTextFormat(Qt::PlainText);
  return label;
}

/// Makes a scroll area that scrolls only up and down, and has neither a frame nor the focus.
inline QScrollArea* make_scroll_column(QWidget* content) {
  auto* scroll = new QScrollArea;
  scroll->setWidget(content);
  scroll->setWidgetResizable(true);
  scroll->setFrameShape(QFrame::NoFrame);
  scroll->setFocusPolicy(Qt::NoFocus);
  scroll->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  return scroll;
}

}  // namespace vergence
