#include "ui/widgets/section.h"

#include <QEvent>

#include "ui/widgets/look.h"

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

Section::Section(const QString& title)
    : title_(title), heading_(new QToolButton), body_(new QWidget), rows_(new QVBoxLayout(body_)) {
  heading_->setAccessibleName(title);
  heading_->setAutoRaise(true);
  heading_->setFocusPolicy(Qt::TabFocus);
  heading_->setFont(bold_font(heading_->font()));
  rows_->setContentsMargins(8, 0, 0, 4);
  rows_->setSpacing(2);
  connect(heading_, &QToolButton::clicked, this, [this] { set_folded(!body_->isHidden()); });

  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(heading_);
  layout->addWidget(body_);
  unfold();
}

void Section::set_folded(bool is_folded) {
  body_->setHidden(is_folded);
  heading_->setText((is_folded ? "▸ " : "▾ ") + title_);
}

void ignore_wheel_until_focused(QWidget* control) {
  control->setFocusPolicy(Qt::StrongFocus);
  control->installEventFilter(new WheelGuard(control));
}

int label_column_width(const QWidget& row) {
  return row.fontMetrics().horizontalAdvance('n') * 14;
}

}  // namespace vergence
