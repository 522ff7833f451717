#include "ui/panels/parameter_panel.h"

#include <QCheckBox>
#include <QComboBox>
#include <QCoreApplication>
#include <QLabel>
#include <QScrollBar>
#include <QTimer>
#include <QToolButton>
#include <set>

#include "ui/model/text.h"
#include "ui/panels/parameter_row.h"
#include "ui/panels/view_controls.h"
#include "ui/widgets/basic_widgets.h"
#include "ui/widgets/section.h"

namespace vergence {

ParameterPanel::ParameterPanel(Workbench& workbench)
    : workbench_(workbench),
      model_(workbench.model()),
      presets_(new QComboBox),
      neural_(new QToolButton),
      show_rare_(new QCheckBox("Advanced")),
      sections_(new QVBoxLayout) {
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addLayout(make_preset_line());

  auto* content = new QWidget;
  content->setLayout(sections_);
  sections_->setContentsMargins(4, 0, 2, 4);
  sections_->setSpacing(0);
  for (const Parameter& parameter : parameter_table()) {
    Section*& group = groups_[parameter.group];
    if (group == nullptr) sections_->addWidget(group = new Section(to_qt(parameter.group)));
    group->add(rows_.emplace_back(new ParameterRow(parameter, model_, baseline_)));
  }
  sections_->addStretch();

  scroll_ = make_scroll_column(content);
  scroll_->setMinimumWidth(content->minimumSizeHint().width() +
                           scroll_->verticalScrollBar()->sizeHint().width());
  layout->addWidget(scroll_);

  connect(&model_, &ParameterModel::changed, this, &ParameterPanel::refresh);
  connect(&workbench, &Workbench::view_settings_changed, this, &ParameterPanel::follow_view);
  InputModel& input = workbench.input();
  connect(&input, &InputModel::opened, this, [this] { baseline_ = {}; });
  connect(&input, &InputModel::frame_changed, this, [this, &input] { follow_frame(*input.frame()); });
  follow_view();
}

void ParameterPanel::add_section(const View& view, QWidget* section) {
  sections_->insertWidget(sections_->count() - 1, section);
  show_only_with(workbench_, view, *section);
}

void ParameterPanel::reveal(const QString& key) {
  ParameterRow* row = *std::ranges::find(rows_, key, &QObject::objectName);
  if (row->isHidden()) show_rare_->setChecked(true);
  groups_.at(row->parameter().group)->unfold();
  QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
  scroll_->ensureWidgetVisible(row, 0);
  row->focus_control();
}

Parameters ParameterPanel::apply_preset(const Preset& preset, const Parameters& present) const {
  return with_values_of(
      present, preset.parameters(present.range()),
      workbench_.task_of(view_) == nullptr ? &Parameter::is_for_matching : view_->own_parameters);
}

bool ParameterPanel::belongs_to_view(const Parameter& parameter) const {
  if (parameter.is_for_matching()) return workbench_.task_of(view_) == nullptr;
  return view_->own_parameters != nullptr && (parameter.*view_->own_parameters)();
}

void ParameterPanel::follow_frame(const OpenFrame& frame) {
  // Frames stop bringing a range in a sequence, and once the user has set one.
  const DisparityRange own =
      frame.range ? frame.range->range : frame.rig->stated_range.value_or(baseline_.range());
  baseline_.set_range(own);
  refresh();
}

void ParameterPanel::follow_view() {
  const View* before = std::exchange(view_, workbench_.view_settings().view);
  if (before == view_) return;
  // A view's own parameters come after those of matching, so the panel scrolls to them and back.
  const auto extends_matching = [this](const View* view) {
    return view != nullptr && view->own_parameters != nullptr && workbench_.task_of(view) == nullptr;
  };
  QScrollBar* bar = scroll_->verticalScrollBar();
  if (!extends_matching(before)) usual_scroll_position_ = bar->value();
  list_presets();
  refresh();
  if (!extends_matching(before) && !extends_matching(view_)) return;
  // The layout has to settle first.
  QTimer::singleShot(0, this, [this, bar, extends_matching] {
    QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
    if (extends_matching(view_)) {
      bar->setValue(groups_.at(std::ranges::find_if(parameter_table(), view_->own_parameters)->group)->y());
    } else if (workbench_.is_matching()) {
      bar->setValue(usual_scroll_position_);
    }
  });
}

QLayout* ParameterPanel::make_preset_line() {
  presets_->setObjectName("presets");
  presets_->setAccessibleName("Preset");
  presets_->setPlaceholderText("custom");
  ignore_wheel_until_focused(presets_);
  connect(presets_, &QComboBox::activated, this, [this](int index) {
    model_.replace(apply_preset(listed_presets_.at(index), model_.parameters()), "Preset");
  });
  neural_->setObjectName("neural");
  neural_->setText("Neural");
  neural_->setCheckable(true);
  neural_->setToolTip(
      "Switch to the most accurate preset, which takes seconds on a CPU, or back to the default");
  connect(neural_, &QToolButton::clicked, this, [this](bool is_on) {
    const Preset& preset = *std::ranges::find(presets(), is_on ? "neural" : "default", &Preset::name);
    model_.replace(apply_preset(preset, model_.parameters()), "Preset");
  });
  show_rare_->setObjectName("advanced");
  show_rare_->setToolTip("Also show the parameters that seldom need changing");
  connect(show_rare_, &QCheckBox::toggled, this, &ParameterPanel::refresh);

  auto* line = new QHBoxLayout;
  line->setContentsMargins(12, 4, 8, 6);
  line->setSpacing(8);
  line->addWidget(new QLabel("Preset"));
  line->addWidget(presets_, 1);
  line->addWidget(neural_);
  line->addWidget(show_rare_);
  return line;
}

void ParameterPanel::list_presets() {
  presets_->clear();
  listed_presets_.clear();
  for (const Preset& preset : presets()) {
    const bool is_default = preset.assignments.empty();
    if (!is_default && apply_preset(preset, {}) == Parameters()) continue;
    listed_presets_.push_back(preset);
    presets_->addItem(to_qt(preset.name));
    if (is_default && !workbench_.is_matching()) continue;  // Its help is about matching.
    presets_->setItemData(presets_->count() - 1, to_qt(preset.help), Qt::ToolTipRole);
  }
}

void ParameterPanel::refresh() {
  show_rare_->setVisible(std::ranges::any_of(parameter_table(), [this](const Parameter& parameter) {
    return parameter.rare && belongs_to_view(parameter);
  }));
  const Parameters& parameters = model_.parameters();
  neural_->setVisible(workbench_.is_matching() && view_->own_parameters == nullptr);
  neural_->setChecked(parameters.is(choices::kCostTypeLearned) && parameters.refines());
  std::set<std::string> shown_groups;
  for (ParameterRow* row : rows_) {
    const Parameter& parameter = row->parameter();
    row->refresh();
    // A rare row must not vanish from under the pointer as its slider passes the default.
    const bool is_in_use = row->is_changed() || row->isAncestorOf(focusWidget());
    const bool is_shown = parameters.applies(parameter) && belongs_to_view(parameter) &&
                          (!parameter.rare || show_rare_->isChecked() || is_in_use);
    row->setVisible(is_shown);
    if (is_shown) shown_groups.insert(parameter.group);
  }
  for (const auto& [name, section] : groups_) section->setVisible(shown_groups.contains(name));
  const auto is_current = [&](const Preset& preset) {
    return apply_preset(preset, parameters) == parameters;
  };
  const auto current = std::ranges::find_if(listed_presets_, is_current);
  presets_->setCurrentIndex(
      current == listed_presets_.end() ? -1 : static_cast<int>(current - listed_presets_.begin()));
}

}  // namespace vergence
