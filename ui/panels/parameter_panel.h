#pragma once

#include <QWidget>

#include "ui/model/workbench.h"

class QCheckBox;
class QComboBox;

namespace vergence {

class ParameterRow;
class Section;

/// The presets, every parameter that applies in the pipeline's order, and how disparity is displayed.
class ParameterPanel : public QWidget {
  Q_OBJECT

 public:
  explicit ParameterPanel(Workbench& workbench);

 private:
  QLayout* make_preset_line();
  void refresh();

  ParameterModel& model_;
  QComboBox* presets_;
  QCheckBox* show_rare_;
  std::vector<std::pair<Section*, std::vector<ParameterRow*>>> groups_;
};

}  // namespace vergence
