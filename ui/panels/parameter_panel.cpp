#include "ui/panels/parameter_panel.h"

#include <QCheckBox>
#include <QComboBox>
#include <QLabel>
#include <QScrollArea>
#include <QScrollBar>

#include "app/params/presets.h"
#include "ui/model/text.h"
#include "ui/panels/display_section.h"
#include "ui/panels/parameter_row.h"

namespace vergence {

ParameterPanel::ParameterPanel(Workbench& workbench)
    : model_(workbench.model()), presets_(new QComboBox), show_rare_(new QCheckBox("Advanced")) {
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addLayout(make_preset_line());

  auto* content = new QWidget;
  auto* sections = new QVBoxLayout(content);
  sections->setContentsMargins(4, 0, 2, 4);
  sections->setSpacing(0);
  std::string group;
  for (const Parameter& parameter : parameter_table()) {
    if (std::exchange(group, parameter.group) != parameter.group) {
      groups_.push_back({new Section(to_qt(group)), {}});
      sections->addWidget(groups_.back().first);
    }
    auto* row = new ParameterRow(parameter, model_);
    groups_.back().first->add(row);
    groups_.back().second.push_back(row);
  }
  sections->addWidget(new DisplaySection(workbench));
  sections->addStretch();

  auto* scroll = new QScrollArea;
  scroll->setWidget(content);
  scroll->setWidgetResizable(true);
  scroll->setFrameShape(QFrame::NoFrame);
  scroll->setFocusPolicy(Qt::NoFocus);
  scroll->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  scroll->setMinimumWidth(content->minimumSizeHint().width() +
                          scroll->verticalScrollBar()->sizeHint().width());
  layout->addWidget(scroll);

  connect(&model_, &ParameterModel::changed, this, &ParameterPanel::refresh);
  refresh();
}

QLayout* ParameterPanel::make_preset_line() {
  presets_->setObjectName("presets");
  presets_->setAccessibleName("Preset");
  presets_->setPlaceholderText("custom");
  ignore_wheel_until_focused(presets_);
  for (const Preset& preset : presets()) {
    presets_->addItem(to_qt(preset.name));
    presets_->setItemData(presets_->count() - 1, to_qt(preset.help), Qt::ToolTipRole);
  }
  connect(presets_, &QComboBox::activated, this, [this](int index) {
    model_.replace(presets().at(index).parameters(model_.parameters().range()), "Preset");
  });
  show_rare_->setObjectName("advanced");
  show_rare_->setToolTip("Also show the parameters that seldom need changing");
  connect(show_rare_, &QCheckBox::toggled, this, &ParameterPanel::refresh);

  auto* line = new QHBoxLayout;
  line->setContentsMargins(12, 4, 8, 6);
  line->setSpacing(10);
  line->addWidget(new QLabel("Preset"));
  line->addWidget(presets_, 1);
  line->addWidget(show_rare_);
  return line;
}

void ParameterPanel::refresh() {
  const Parameters& parameters = model_.parameters();
  for (const auto& [section, rows] : groups_) {
    bool has_rows = false;
    for (ParameterRow* row : rows) {
      row->refresh();
      // A rare row must not vanish from under the pointer as its slider passes the default.
      const bool is_in_use = row->is_changed() || row->isAncestorOf(focusWidget());
      const bool is_shown = parameters.applies(row->parameter()) &&
                            (!row->parameter().rare || show_rare_->isChecked() || is_in_use);
      row->setVisible(is_shown);
      has_rows = has_rows || is_shown;
    }
    section->setVisible(has_rows);
  }
  const auto is_current = [&](const Preset& preset) {
    return preset.parameters(parameters.range()) == parameters;
  };
  const auto current = std::ranges::find_if(presets(), is_current);
  presets_->setCurrentIndex(current == presets().end() ? -1 : static_cast<int>(current - presets().begin()));
}

}  // namespace vergence
