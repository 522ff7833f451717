#pragma once

#include <QWidget>

#include "ui/model/workbench.h"

class QCheckBox;
class QDoubleSpinBox;

namespace vergence {

/// The controls above the picture. It shows only those that change what is in sight, and none changes the
/// result.
class DisplayBar : public QWidget {
  Q_OBJECT

 public:
  explicit DisplayBar(Workbench& workbench);

  /// Adds controls that stay together on one line, and that only this view shows.
  QWidget* add_group(const View& view, std::initializer_list<QWidget*> controls);
  /// A view with a page of its own says with this which parts of the style its picture depends on.
  void offer(const View& view, StyleUse use);

 private:
  QWidget* add_group(std::initializer_list<QWidget*> controls);
  QWidget* add_pane_buttons();
  void add_comparison();
  QWidget* add_range();
  void follow_view();
  void follow_panes();
  void show_controls(StyleUse use);
  void show_range();
  void apply_range();

  Workbench& workbench_;
  QCheckBox* lock_;
  QDoubleSpinBox* low_;
  QDoubleSpinBox* high_;
  QWidget* panes_;
  QWidget* colors_ = nullptr;
  QWidget* range_ = nullptr;
  QWidget* opacity_ = nullptr;
  const View* view_ = nullptr;
};

}  // namespace vergence
