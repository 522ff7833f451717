#pragma once

#include <QWidget>
#include <map>

#include "app/params/presets.h"
#include "ui/model/workbench.h"

class QComboBox;
class QLineEdit;
class QScrollArea;
class QToolButton;
class QVBoxLayout;

namespace vergence {

class ParameterRow;
class Section;

/// Shows a choice of quality, the few parameters that matter most, and any that differ from the preset. All
/// the others are one click away.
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
  QWidget* make_qualities();
  QWidget* make_preset_line();
  QLayout* make_foot();
  void list_presets();
  void refresh();
  void follow_view();
  /// Returns `present` with the preset's values for the view's task, or else for matching.
  Parameters apply_preset(const Preset& preset, const Parameters& present) const;
  bool belongs_to_view(const Parameter& parameter) const;
  bool is_essential(const Parameter& parameter) const;
  bool is_listed(const ParameterRow& row) const;
  void follow_frame(const OpenFrame& frame);

  Workbench& workbench_;
  ParameterModel& model_;
  Parameters baseline_;  ///< A reset goes to these values, which are a preset's with the input's range.
  std::map<std::string, QToolButton*> qualities_;
  QComboBox* presets_;
  QToolButton* show_all_;
  QLineEdit* search_;
  QWidget* quality_line_;
  QWidget* preset_line_;
  QScrollArea* scroll_;
  QVBoxLayout* sections_;
  std::vector<Preset> listed_presets_;
  const View* view_ = nullptr;
  std::vector<ParameterRow*> rows_;
  std::map<std::string, Section*> groups_;
};

}  // namespace vergence
