#include "ui/features/tune/tune_options.h"

#include <QCheckBox>
#include <QFormLayout>
#include <QSpinBox>

#include "ui/features/tune/conditions.h"
#include "ui/features/tune/controls.h"
#include "ui/model/input_model.h"
#include "ui/model/text.h"
#include "ui/widgets/section.h"

namespace vergence {
namespace {

QSpinBox* make_tune_number(const QString& name, const QString& help, int least, int most) {
  auto* box = new QSpinBox;
  box->setObjectName(name);
  box->setToolTip(tooltip_of(help));
  box->setRange(least, most);
  ignore_wheel_until_focused(box);
  return box;
}

}  // namespace

TuneOptions::TuneOptions(InputModel& input)
    : input_(input),
      scope_(make_narrow_menu("tune_scope", "Tune on")),
      score_(make_score_menu("tune_score", input, false)),
      seconds_(make_tune_number("tune_seconds", "How long to search. You can stop sooner.", 1, 86'400)),
      seed_(make_tune_number("tune_seed", "Another seed tries other settings.", 0, 999'999)) {
  scope_->addItems({"all frames", "this pair"});
  scope_->setToolTip(tooltip_of(
      "Several frames give parameters that carry over, and some are held out to show that they do."));
  seconds_->setSuffix(" s");
  seconds_->setValue(30);

  auto* fields = new QWidget;
  auto* form = new QFormLayout(fields);
  form->setContentsMargins(0, 0, 4, 0);
  form->setVerticalSpacing(4);
  form->addRow("Tune on", scope_);
  form->addRow("Score", score_);
  form->addRow("Time", seconds_);
  form->addRow("Seed", seed_);
  auto* general = new Section("Options");
  general->add(fields);

  auto* searched = new Section("Parameters to search");
  for (const Parameter& parameter : parameter_table()) {
    if (!parameter.is_for_matching()) continue;
    auto* box = boxes_[parameter.key] = new QCheckBox(full_label(parameter));
    box->setObjectName(to_qt("tune/" + parameter.key));
    box->setToolTip(tooltip_of(to_qt(parameter.help)));
    searched->add(box);
    connect(box, &QCheckBox::clicked, this, [this, &parameter](bool on) {
      ticked_by_user_[parameter.key] = on;
      emit edited();
    });
  }
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->addWidget(general);
  layout->addWidget(searched);
  for (QComboBox* menu : {scope_, score_}) connect(menu, &QComboBox::activated, this, &TuneOptions::edited);
  connect(&input, &InputModel::opened, this, [this] {
    const bool has_frames = input_.playhead().count() > 1;
    scope_->setEnabled(has_frames);
    scope_->setCurrentIndex(has_frames ? 0 : 1);
  });
}

std::vector<std::string> TuneOptions::ticked_keys(const Parameters& parameters) const {
  const std::vector<std::string> usual = usual_tuning_keys(parameters);
  std::vector<std::string> keys = tunable_keys(parameters);
  std::erase_if(keys, [&](const std::string& key) {
    return ticked_by_user_.contains(key) ? !ticked_by_user_.at(key) : std::ranges::count(usual, key) == 0;
  });
  return keys;
}

void TuneOptions::follow(const Parameters& parameters) {
  const std::vector<std::string> listed = tunable_keys(parameters);
  const std::vector<std::string> ticked = ticked_keys(parameters);
  for (const auto& [key, box] : boxes_) {
    box->setVisible(std::ranges::count(listed, key) > 0);
    box->setChecked(std::ranges::count(ticked, key) > 0);
  }
}

bool TuneOptions::uses_all_frames() const {
  return scope_->currentIndex() == 0;
}

TuneRequest TuneOptions::request(const Parameters& start) const {
  return {.scenes = {},
          .start = start,
          .keys = ticked_keys(start),
          .score = chosen_score(*score_),
          .seconds = static_cast<double>(seconds_->value()),
          .seed = static_cast<unsigned>(seed_->value())};
}

}  // namespace vergence
