#include "ui/panels/parameter_panel.h"

#include <QCheckBox>
#include <QComboBox>
#include <QCoreApplication>
#include <QLabel>
#include <QScrollBar>
#include <QTimer>

#include "ui/model/text.h"
#include "ui/panels/display_section.h"
#include "ui/panels/energy_section.h"
#include "ui/panels/parameter_row.h"
#include "ui/panels/widgets.h"

namespace vergence {
namespace {

/// A preset chooses either how to match or how to super-resolve, and leaves the rest as it is.
Parameters preset_over(const Preset& preset, const Parameters& present, bool for_superres) {
  return with_values_of(present, preset.parameters(present.range()),
                        for_superres ? &Parameter::is_for_superres : &Parameter::is_for_matching);
}

}  // namespace

ParameterPanel::ParameterPanel(Workbench& workbench)
    : model_(workbench.model()),
      presets_(new QComboBox),
      show_rare_(new QCheckBox("Advanced")),
      display_(new DisplaySection(workbench)),
      energy_(new EnergySection(workbench.superres())) {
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
    auto* row = new ParameterRow(parameter, model_, baseline_);
    groups_.back().first->add(row);
    groups_.back().second.push_back(row);
  }
  sections->addWidget(display_);
  sections->addWidget(energy_);
  sections->addStretch();

  scroll_ = make_scroll_column(content);
  scroll_->setMinimumWidth(content->minimumSizeHint().width() +
                           scroll_->verticalScrollBar()->sizeHint().width());
  layout->addWidget(scroll_);

  connect(&model_, &ParameterModel::changed, this, &ParameterPanel::refresh);
  connect(&workbench, &Workbench::view_settings_changed, this,
          [this, &workbench] { follow_view(workbench.view_settings().view); });
  InputModel& input = workbench.input();
  connect(&input, &InputModel::opened, this, [this] { baseline_ = {}; });
  connect(&input, &InputModel::frame_changed, this, [this, &input] { follow_frame(*input.frame()); });
  list_presets();
  refresh();
  follow_view(workbench.view_settings().view);
}

void ParameterPanel::follow_frame(const OpenFrame& frame) {
  // Frames stop bringing a range in a sequence, and once the user has set one.
  const DisparityRange own = frame.range ? frame.range->range : frame.given_range.value_or(baseline_.range());
  baseline_.set_range(own);
  refresh();
}

void ParameterPanel::follow_view(View view) {
  if (shows_superres_ != (view == View::Superres)) {
    shows_superres_ = !shows_superres_;
    list_presets();
    refresh();
  }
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
    if (!shows_superres_) bar->setValue(shows_stixels_ ? first->first->y() : place_before_stixels_);
  });
}

QLayout* ParameterPanel::make_preset_line() {
  presets_->setObjectName("presets");
  presets_->setAccessibleName("Preset");
  presets_->setPlaceholderText("custom");
  ignore_wheel_until_focused(presets_);
  connect(presets_, &QComboBox::activated, this, [this](int index) {
    model_.replace(preset_over(listed_presets_.at(index), model_.parameters(), shows_superres_), "Preset");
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

void ParameterPanel::list_presets() {
  presets_->clear();
  listed_presets_.clear();
  for (const Preset& preset : presets()) {
    const bool is_default = preset.assignments.empty();
    if (!is_default && preset_over(preset, {}, shows_superres_) == Parameters()) continue;
    listed_presets_.push_back(preset);
    presets_->addItem(to_qt(preset.name));
    if (is_default && shows_superres_) continue;  // Its help is about matching.
    presets_->setItemData(presets_->count() - 1, to_qt(preset.help), Qt::ToolTipRole);
  }
}

void ParameterPanel::refresh() {
  display_->setHidden(shows_superres_);
  energy_->setVisible(shows_superres_);
  show_rare_->setVisible(std::ranges::any_of(parameter_table(), [this](const Parameter& parameter) {
    return parameter.rare && parameter.is_for_superres() == shows_superres_;
  }));
  const Parameters& parameters = model_.parameters();
  for (const auto& [section, rows] : groups_) {
    bool has_rows = false;
    for (ParameterRow* row : rows) {
      row->refresh();
      // A rare row must not vanish from under the pointer as its slider passes the default.
      const bool is_in_use = row->is_changed() || row->isAncestorOf(focusWidget());
      const bool is_shown = parameters.applies(row->parameter()) &&
                            row->parameter().is_for_superres() == shows_superres_ &&
                            (shows_stixels_ || !row->parameter().is_for_stixels()) &&
                            (!row->parameter().rare || show_rare_->isChecked() || is_in_use);
      row->setVisible(is_shown);
      has_rows = has_rows || is_shown;
    }
    section->setVisible(has_rows);
  }
  const auto is_current = [&](const Preset& preset) {
    return preset_over(preset, parameters, shows_superres_) == parameters;
  };
  const auto current = std::ranges::find_if(listed_presets_, is_current);
  presets_->setCurrentIndex(
      current == listed_presets_.end() ? -1 : static_cast<int>(current - listed_presets_.begin()));
}

}  // namespace vergence
