#pragma once

#include <QWidget>

#include "app/params/presets.h"
#include "ui/model/workbench.h"

class QCheckBox;
class QComboBox;
class QScrollArea;
class QToolButton;
class QVBoxLayout;

namespace vergence {

class ParameterRow;
class Section;

/// Lists the presets, every parameter that applies in the pipeline's order, and the display's settings.
class ParameterPanel : public QWidget {
  Q_OBJECT

 public:
  explicit ParameterPanel(Workbench& workbench);

  const std::vector<ParameterRow*>& rows() const { return rows_; }
  /// Adds a section below the parameters, which shows only with that view.
  void add_section(const View& view, QWidget* section);
  /// Brings a parameter's row into sight, wherever it is folded away, and gives it the keyboard.
  void reveal(const QString& key);

 private:
  QLayout* make_preset_line();
  void list_presets();
  void refresh();
  void follow_view();
  /// Returns `present` with the preset's values for the view's task, or else for matching.
  Parameters apply_preset(const Preset& preset, const Parameters& present) const;
  bool belongs_to_view(const Parameter& parameter) const;
  void follow_frame(const OpenFrame& frame);

  Workbench& workbench_;
  ParameterModel& model_;
  Parameters baseline_;  ///< A reset goes to these values, which are the defaults with the input's range.
  QComboBox* presets_;
  QToolButton* neural_;
  QCheckBox* show_rare_;
  QScrollArea* scroll_;
  QVBoxLayout* sections_;
  std::vector<Preset> listed_presets_;
  const View* view_ = nullptr;
  int usual_scroll_position_ = 0;  ///< Where the panel was before it scrolled to a view's own parameters.
  std::vector<ParameterRow*> rows_;
  std::map<std::string, Section*> groups_;
};

}  // namespace vergence
