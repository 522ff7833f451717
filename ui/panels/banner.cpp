#include "ui/panels/banner.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QToolButton>

namespace vergence {

Banner::Banner() : label_(new QLabel) {
  label_->setTextFormat(Qt::PlainText);
  label_->setWordWrap(true);
  label_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  label_->setMinimumWidth(1);  // A long path must not widen the window.
  auto* dismiss = new QToolButton;
  dismiss->setText("✕");
  dismiss->setAccessibleName("Dismiss");
  dismiss->setAutoRaise(true);
  connect(dismiss, &QToolButton::clicked, this, &QWidget::hide);

  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins(10, 4, 4, 4);
  layout->addWidget(label_, 1);
  layout->addWidget(dismiss);
  setAutoFillBackground(true);
  hide();
}

void Banner::show_error(const QString& sentence) {
  show_message(sentence, {253, 226, 222}, {122, 24, 16});
}

void Banner::show_hint(const QString& sentence) {
  show_message(sentence, {220, 234, 252}, {16, 56, 112});
}

QString Banner::text() const {
  return isHidden() ? QString() : label_->text();
}

void Banner::show_message(const QString& sentence, QColor background, QColor foreground) {
  QPalette colors(background);
  colors.setColor(QPalette::WindowText, foreground);
  colors.setColor(QPalette::ButtonText, foreground);
  setPalette(colors);
  label_->setText(sentence);
  setAccessibleName(sentence);
  show();
}

}  // namespace vergence
