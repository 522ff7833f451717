#include "ui/panels/parameter_panel.h"

#include <QApplication>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QScrollBar>
#include <QToolButton>
#include <set>

#include "ui/model/text.h"
#include "ui/panels/parameter_row.h"
#include "ui/panels/view_controls.h"
#include "ui/widgets/basic_widgets.h"
#include "ui/widgets/section.h"

namespace vergence {
namespace {

constexpr std::array kEssentialKeys = {keys::kCostCensusWidth,
                                       keys::kCostAdWindow,
                                       keys::kSgmP1,
                                       keys::kSgmP2,
                                       keys::kBpJump,
                                       keys::kBpJumpCap,
                                       keys::kCheckTolerance,
                                       keys::kCheckSpeckleSize,
                                       keys::kRefineMinConfidence,
                                       keys::kOpencvBlockSize,
                                       keys::kOpencvP1,
                                       keys::kOpencvP2,
                                       keys::kOpencvTextureThreshold,
                                       keys::kOpencvUniquenessRatio,
                                       keys::kOpencvSpeckleWindowSize,
                                       keys::kNetworkFile,
                                       keys::kNetworkValues,
                                       keys::kNetworkCheck,
                                       keys::kStixelsWidth,
                                       keys::kStixelsDataWeight,
                                       keys::kStixelsObjectSigma,
                                       keys::kSuperresScale,
                                       keys::kSuperresRadius,
                                       keys::kSuperresMotion,
                                       keys::kSuperresMotionFile,
                                       keys::kSuperresMethod,
                                       keys::kSuperresPsfSigma,
                                       keys::kSuperresLambda};

constexpr std::array<std::pair<const char*, const char*>, 3> kQualities = {
    {{"default", "Fast"}, {"accurate", "Accurate"}, {"neural", "Neural"}}};

}  // namespace

ParameterPanel::ParameterPanel(Workbench& workbench)
    : workbench_(workbench),
      model_(workbench.model()),
      presets_(new QComboBox),
      show_all_(new QToolButton),
      search_(new QLineEdit),
      quality_line_(make_qualities()),
      preset_line_(make_preset_line()),
      sections_(new QVBoxLayout) {
  auto* content = new QWidget;
  content->setLayout(sections_);
  sections_->setContentsMargins(4, 0, 2, 4);
  sections_->setSpacing(0);
  sections_->addWidget(preset_line_);
  for (const Parameter& parameter : parameter_table()) {
    Section*& group = groups_[parameter.group];
    if (group == nullptr) sections_->addWidget(group = new Section(to_qt(parameter.group)));
    group->add(rows_.emplace_back(new ParameterRow(parameter, model_, baseline_)));
  }
  sections_->addStretch();
  scroll_ = make_scroll_column(content);
  scroll_->setObjectName("parameter_list");
  scroll_->setMinimumWidth(content->minimumSizeHint().width() +
                           scroll_->verticalScrollBar()->sizeHint().width());

  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(quality_line_);
  layout->addWidget(scroll_);
  layout->addLayout(make_foot());

  connect(&model_, &ParameterModel::changed, this, &ParameterPanel::refresh);
  connect(&workbench, &Workbench::view_settings_changed, this, &ParameterPanel::follow_view);
  InputModel& input = workbench.input();
  connect(&input, &InputModel::opened, this, [this] { baseline_.set_range(Parameters().range()); });
  connect(&input, &InputModel::frame_changed, this, [this, &input] { follow_frame(*input.frame()); });
  follow_view();
}

void ParameterPanel::add_section(const View& view, QWidget* section) {
  sections_->insertWidget(sections_->count() - 1, section);
  show_only_with(workbench_, view, *section);
}

void ParameterPanel::reveal(const QString& key) {
  ParameterRow* row = *std::ranges::find(rows_, key, &QObject::objectName);
  search_->clear();
  if (row->isHidden()) show_all_->setChecked(true);
  if (row->isHidden()) search_->setText(key);
  groups_.at(row->parameter().group)->unfold();
  QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
  scroll_->ensureWidgetVisible(row, 0);
  row->focus_control();
}

Parameters ParameterPanel::apply_preset(const Preset& preset, const Parameters& present) const {
  if (workbench_.task_of(view_) != nullptr)
    return with_values_of(present, preset.parameters(present.range()), view_->own_parameters);
  // What is matched, and whether it is steadied, does not depend on the method.
  Parameters applied =
      with_values_of(present, preset.parameters(present.range()), &Parameter::is_for_matching);
  applied.copy(keys::kTemporalFrames, present);
  return with_values_of(applied, present, &Parameter::is_for_one_input);
}

bool ParameterPanel::belongs_to_view(const Parameter& parameter) const {
  if (parameter.is_for_matching()) return workbench_.task_of(view_) == nullptr;
  return view_->own_parameters != nullptr && (parameter.*view_->own_parameters)();
}

bool ParameterPanel::is_essential(const Parameter& parameter) const {
  if (view_->own_parameters != nullptr && parameter.is_for_matching()) return false;
  const SharedFrame& frame = workbench_.input().frame();
  const bool has_metres = frame && frame->pair->geometry;
  if (parameter.is_for_range()) return !has_metres || model_.parameters().has_opencv_matcher();
  if (parameter.key.starts_with("depth.")) return has_metres && !model_.parameters().has_opencv_matcher();
  return std::ranges::count(kEssentialKeys, parameter.key, &Key::name) > 0;
}

bool ParameterPanel::is_listed(const ParameterRow& row) const {
  const Parameter& parameter = row.parameter();
  if (!model_.parameters().applies(parameter)) return false;
  if (const QString wanted = search_->text().trimmed(); !wanted.isEmpty())
    return to_qt(parameter.group + ' ' + parameter.label + ' ' + parameter.key + ' ' + parameter.help)
        .contains(wanted, Qt::CaseInsensitive);
  // A row must not vanish from under the pointer as its slider passes the default.
  const bool is_in_use = row.is_changed() || row.isAncestorOf(QApplication::focusWidget());
  return belongs_to_view(parameter) && (show_all_->isChecked() || is_in_use || is_essential(parameter));
}

void ParameterPanel::follow_frame(const OpenFrame& frame) {
  // Frames stop bringing a range once the user has set one.
  baseline_.set_range(frame.range ? frame.range->range : frame.rig->stated_range.value_or(baseline_.range()));
  refresh();
}

void ParameterPanel::follow_view() {
  if (std::exchange(view_, workbench_.view_settings().view) == workbench_.view_settings().view) return;
  list_presets();
  refresh();
}

QWidget* ParameterPanel::make_qualities() {
  auto* line = new QWidget;
  auto* layout = new QHBoxLayout(line);
  layout->setContentsMargins(10, 4, 10, 6);
  layout->setSpacing(4);
  for (const auto& [name, title] : kQualities) {
    const Preset& preset = preset_named(name);
    auto* button = qualities_[name] = new QToolButton;
    button->setObjectName(QString(title).toLower());
    button->setText(title);
    button->setToolTip(tooltip_of(to_qt(preset.help)));
    button->setCheckable(true);
    button->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    button->setMinimumHeight(2 * fontMetrics().height());
    connect(button, &QToolButton::clicked, this, [this, &preset] {
      model_.replace(apply_preset(preset, model_.parameters()), "Preset");
      refresh();
    });
    layout->addWidget(button, 1);
  }
  return line;
}

QWidget* ParameterPanel::make_preset_line() {
  presets_->setObjectName("presets");
  presets_->setAccessibleName("Preset");
  presets_->setPlaceholderText("custom");
  ignore_wheel_until_focused(presets_);
  connect(presets_, &QComboBox::activated, this, [this](int index) {
    model_.replace(apply_preset(listed_presets_.at(index), model_.parameters()), "Preset");
  });
  auto* line = new QWidget;
  auto* layout = new QHBoxLayout(line);
  layout->setContentsMargins(8, 2, 8, 6);
  layout->addWidget(new QLabel("Preset"));
  layout->addWidget(presets_, 1);
  return line;
}

QLayout* ParameterPanel::make_foot() {
  show_all_->setObjectName("all_parameters");
  show_all_->setText("All Parameters");
  show_all_->setToolTip("Also list the other parameters and presets");
  show_all_->setCheckable(true);
  connect(show_all_, &QToolButton::toggled, this, &ParameterPanel::refresh);
  search_->setObjectName("parameter_search");
  search_->setAccessibleName("Search the parameters");
  search_->setPlaceholderText("Search");
  search_->setClearButtonEnabled(true);
  connect(search_, &QLineEdit::textChanged, this, &ParameterPanel::refresh);
  auto* line = new QHBoxLayout;
  line->setContentsMargins(10, 4, 10, 4);
  line->setSpacing(6);
  line->addWidget(show_all_);
  line->addWidget(search_, 1);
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
  const Parameters& parameters = model_.parameters();
  const Preset& nearest = nearest_preset(parameters);
  // Rows would come and go during a drag, if that led nearer to another preset.
  if (!model_.is_dragging()) baseline_ = nearest.parameters(baseline_.range());
  const bool has_quality = qualities_.contains(nearest.name) && !parameters.has_external_matcher();
  for (const auto& [name, button] : qualities_) button->setChecked(has_quality && name == nearest.name);
  quality_line_->setVisible(workbench_.is_matching());
  if (!model_.is_dragging())
    preset_line_->setVisible(search_->text().isEmpty() &&
                             (show_all_->isChecked() || !has_quality || !workbench_.is_matching()));

  std::set<std::string> shown_groups;
  for (ParameterRow* row : rows_) {
    row->refresh();
    row->setVisible(is_listed(*row));
    if (!row->isHidden()) shown_groups.insert(row->parameter().group);
  }
  for (const auto& [name, section] : groups_) section->setVisible(shown_groups.contains(name));

  const auto current = std::ranges::find_if(
      listed_presets_, [&](const Preset& preset) { return apply_preset(preset, parameters) == parameters; });
  presets_->setCurrentIndex(
      current == listed_presets_.end() ? -1 : static_cast<int>(current - listed_presets_.begin()));
}

}  // namespace vergence
