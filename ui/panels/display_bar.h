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
  DisplayBar(Workbench& workbench, const ViewList& views);

  /// Adds controls that stay together on one line, and that only this view shows.
  QWidget* add_group(const View& view, std::initializer_list<QWidget*> controls);
  /// Adds controls for all the views that are shown in panes.
  void add_to_panes(QWidget* control);
  /// A view with a page of its own says with this which parts of the style its picture depends on.
  void offer(const View& view, StyleUse use);

 protected:
  bool event(QEvent* event) override;

 private:
  /// The camera by which the colours' range is given in metres, if it is.
  std::optional<Geometry> range_camera() const;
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
  bool is_in_metres_ = false;
};

}  // namespace vergence
