#include "ui/widgets/banner.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QPainter>
#include <QPushButton>
#include <QToolButton>

#include "ui/widgets/basic_widgets.h"

namespace vergence {

Banner::Banner() : label_(make_plain_label()), offers_(new QHBoxLayout) {
  label_->setWordWrap(true);
  label_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  label_->setMinimumWidth(1);  // A long path must not widen the window.
  auto* dismiss = new QToolButton;
  dismiss->setText("✕");
  dismiss->setAccessibleName("Dismiss");
  dismiss->setAutoRaise(true);
  connect(dismiss, &QToolButton::clicked, this, [this] {
    hide();
    emit dismissed();
  });

  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins(12, 2, 4, 2);
  layout->addWidget(label_, 1);
  layout->addLayout(offers_);
  layout->addWidget(dismiss);
  hide();
}

void Banner::show_error(const QString& sentence) {
  show_message(sentence, {226, 62, 48});
}

void Banner::show_warning(const QString& sentence) {
  show_message(sentence, {238, 166, 20});
}

void Banner::show_hint(const QString& sentence) {
  show_message(sentence, {48, 134, 234});
}

void Banner::offer(const QString& text, const std::function<void()>& run) {
  auto* button = new QPushButton(text);
  button->setObjectName(text);
  connect(button, &QPushButton::clicked, this, run);
  offers_->addWidget(button);
}

QString Banner::text() const {
  return isHidden() ? QString() : label_->text();
}

void Banner::show_message(const QString& sentence, QColor accent) {
  for (QPushButton* button : findChildren<QPushButton*>()) {
    button->hide();
    button->deleteLater();
  }
  accent_ = accent;
  label_->setText(sentence);
  setAccessibleName(sentence);
  show();
  update();
}

void Banner::paintEvent(QPaintEvent* /*event*/) {
  // A tint, so that the theme's own text colour stays legible on it.
  QColor tint = accent_;
  tint.setAlpha(48);
  QPainter painter(this);
  painter.fillRect(rect(), palette().window());
  painter.fillRect(0, 0, width(), height() - 1, tint);
  painter.fillRect(0, 0, 3, height() - 1, accent_);
}

}  // namespace vergence
