#include "ui/panels/parameter_panel.h"

#include <QCheckBox>
#include <QComboBox>
#include <QCoreApplication>
#include <QLabel>
#include <QScrollArea>
#include <QScrollBar>
#include <QTimer>

#include "app/params/presets.h"
#include "ui/model/text.h"
#include "ui/panels/display_section.h"
#include "ui/panels/parameter_row.h"

namespace vergence {
namespace {

/// A preset chooses how to match, and leaves the range and the stixels as they are.
Parameters preset_over(const Preset& preset, const Parameters& present) {
  Parameters parameters = preset.parameters(present.range());
  for (const Parameter& parameter : parameter_table()) {
    if (parameter.is_for_stixels()) parameters.set(parameter.key, present.value(parameter));
  }
  return parameters;
}

}  // namespace

ParameterPanel::ParameterPanel(Workbench& workbench)
    : model_(workbench.model()),
      presets_(new QComboBox),
      show_rare_(new QCheckBox("Advanced")),
      scroll_(new QScrollArea) {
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

  scroll_->setWidget(content);
  scroll_->setWidgetResizable(true);
  scroll_->setFrameShape(QFrame::NoFrame);
  scroll_->setFocusPolicy(Qt::NoFocus);
  scroll_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  scroll_->setMinimumWidth(content->minimumSizeHint().width() +
                           scroll_->verticalScrollBar()->sizeHint().width());
  layout->addWidget(scroll_);

  connect(&model_, &ParameterModel::changed, this, &ParameterPanel::refresh);
  connect(&workbench, &Workbench::view_settings_changed, this,
          [this, &workbench] { follow_view(workbench.view_settings().view); });
  refresh();
  follow_view(workbench.view_settings().view);
}

void ParameterPanel::follow_view(View view) {
  if (shows_stixels_ == (view == View::Stixels)) return;
  shows_stixels_ = !shows_stixels_;
  QScrollBar* bar = scroll_->verticalScrollBar();
  if (shows_stixels_) place_before_stixels_ = bar->value();
  refresh();
  // The layout has to settle first.
  QTimer::singleShot(0, this, [this, bar] {
    QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
    const auto first = std::ranges::find_if(
        groups_, [](const auto& group) { return group.second.front()->parameter().is_for_stixels(); });
    bar->setValue(shows_stixels_ ? first->first->y() : place_before_stixels_);
  });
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
    model_.replace(preset_over(presets().at(index), model_.parameters()), "Preset");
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
                            (shows_stixels_ || !row->parameter().is_for_stixels()) &&
                            (!row->parameter().rare || show_rare_->isChecked() || is_in_use);
      row->setVisible(is_shown);
      has_rows = has_rows || is_shown;
    }
    section->setVisible(has_rows);
  }
  const auto is_current = [&](const Preset& preset) { return preset_over(preset, parameters) == parameters; };
  const auto current = std::ranges::find_if(presets(), is_current);
  presets_->setCurrentIndex(current == presets().end() ? -1 : static_cast<int>(current - presets().begin()));
}

}  // namespace vergence
