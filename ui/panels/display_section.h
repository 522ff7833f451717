#pragma once

#include "ui/model/workbench.h"
#include "ui/widgets/section.h"

class QCheckBox;
class QDoubleSpinBox;

namespace vergence {

/// Chooses how disparity is coloured and how the two images are compared. None of it changes the result.
class DisplaySection : public Section {
  Q_OBJECT

 public:
  explicit DisplaySection(Workbench& workbench);

 private:
  QWidget* add_row(QWidget* label, std::initializer_list<QWidget*> controls);
  void add_comparison();
  void reveal(QWidget* row);
  void hide_unless_disparity_shows(QWidget* row);
  void add_color_map();
  void add_range();
  void add_opacity();
  void show_range();
  void apply_range();

  Workbench& workbench_;
  QCheckBox* lock_;
  QDoubleSpinBox* low_;
  QDoubleSpinBox* high_;
};

}  // namespace vergence
