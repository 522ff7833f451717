#include "ui/panels/section.h"

#include <QEvent>

#include "ui/views/look.h"

namespace vergence {
namespace {

class WheelGuard : public QObject {
 public:
  using QObject::QObject;

  bool eventFilter(QObject* control, QEvent* event) override {
    if (event->type() != QEvent::Wheel || static_cast<QWidget*>(control)->hasFocus()) return false;
    event->ignore();
    return true;
  }
};

}  // namespace

Section::Section(const QString& title) {
  auto* heading = new QToolButton;
  heading->setText("▾ " + title);
  heading->setAccessibleName(title);
  heading->setAutoRaise(true);
  heading->setFocusPolicy(Qt::TabFocus);
  heading->setFont(in_bold(heading->font()));

  auto* body = new QWidget;
  rows_ = new QVBoxLayout(body);
  rows_->setContentsMargins(8, 0, 0, 4);
  rows_->setSpacing(2);
  connect(heading, &QToolButton::clicked, this, [heading, body, title] {
    body->setVisible(body->isHidden());
    heading->setText((body->isHidden() ? "▸ " : "▾ ") + title);
  });

  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(heading);
  layout->addWidget(body);
}

void ignore_wheel_until_focused(QWidget* control) {
  control->setFocusPolicy(Qt::StrongFocus);
  control->installEventFilter(new WheelGuard(control));
}

int label_column_width(const QWidget& row) {
  return row.fontMetrics().horizontalAdvance('n') * 16;
}

}  // namespace vergence
