#pragma once

#include <QWidget>

#include "app/params/presets.h"
#include "ui/model/workbench.h"

class QCheckBox;
class QComboBox;
class QScrollArea;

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
  void list_presets();
  void refresh();
  void follow_view(View view);
  void follow_frame(const OpenFrame& frame);

  ParameterModel& model_;
  Parameters baseline_;  ///< The defaults, with the input's range.
  QComboBox* presets_;
  QCheckBox* show_rare_;
  QScrollArea* scroll_;
  QWidget* display_;
  QWidget* energy_;
  std::vector<Preset> listed_presets_;
  bool shows_superres_ = false;
  bool shows_stixels_ = false;
  int place_before_stixels_ = 0;
  std::vector<std::pair<Section*, std::vector<ParameterRow*>>> groups_;
};

}  // namespace vergence
