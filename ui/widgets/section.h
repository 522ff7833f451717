#pragma once

#include <QToolButton>
#include <QVBoxLayout>
#include <QWidget>

namespace vergence {

/// A heading that folds what is under it.
class Section : public QWidget {
  Q_OBJECT

 public:
  explicit Section(const QString& title);

  void add(QWidget* row) { rows_->addWidget(row); }

  void unfold() { set_folded(false); }

 private:
  void set_folded(bool is_folded);

  QString title_;
  QToolButton* heading_;
  QWidget* body_;
  QVBoxLayout* rows_;
};

/// Lets the wheel scroll the panel, unless the control has been given the focus.
void ignore_wheel_until_focused(QWidget* control);

/// The width of the panel's column of labels.
int label_column_width(const QWidget& row);

}  // namespace vergence
