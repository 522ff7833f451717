#include "ui/features/probe/stage_choice.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QPushButton>

#include "ui/model/score_text.h"
#include "ui/model/text.h"

namespace vergence {
namespace {

QString badge_text(const Presentation& shown) {
  const QString stage = "<b>After " + to_qt(shown.settings.stage) + "</b>";
  if (!shown.pictured_evaluation) return stage + ". Exports are of the final map.";
  const Metric& metric = kMetrics.front();
  return QString("%1: %2 %3. Other scores and exports are of the final map.")
      .arg(stage, to_qt(metric.label), score_text(metric, shown.pictured_evaluation->scores.headline()));
}

}  // namespace

void show_stage(Workbench& workbench, const std::string& stage) {
  if (!workbench.shown()) return;
  const std::vector<std::string>& stages = workbench.shown()->result->map_stages;
  workbench.edit_view_settings([&](ViewSettings& settings) {
    settings.stage = stages.empty() || stage == stages.back() ? "" : stage;
    if (!settings.stage.empty() && !settings.view->can_show_stage) settings.view = &kDisparityView;
  });
}

std::string stage_beside(const Workbench& workbench, int steps) {
  if (!workbench.shown()) return {};
  const std::vector<std::string>& stages = workbench.shown()->result->map_stages;
  const ptrdiff_t last = std::ssize(stages) - 1;
  const ptrdiff_t index =
      std::min(std::ranges::find(stages, workbench.view_settings().stage) - stages.begin(), last) + steps;
  return index >= 0 && index <= last ? stages[index] : "";
}

QWidget* make_stage_badge(Workbench& workbench) {
  auto* badge = new QFrame;
  badge->setObjectName("stage_badge");
  badge->setStyleSheet(
      "#stage_badge { background: #f5c451; border-radius: 5px; margin: 6px } QLabel { color: #1c1c1e }");
  auto* label = new QLabel;
  label->setTextFormat(Qt::RichText);
  label->setMinimumWidth(1);
  auto* back = new QPushButton("Final Map");
  back->setObjectName("final_map");
  auto* layout = new QHBoxLayout(badge);
  layout->setContentsMargins(10, 3, 4, 3);
  layout->addWidget(label);
  layout->addWidget(back);
  badge->hide();
  QObject::connect(back, &QPushButton::clicked, badge, [&workbench] { show_stage(workbench, {}); });
  const auto follow = [&workbench, badge, label] {
    const SharedPresentation& shown = workbench.shown();
    badge->setVisible(shown && !shown->settings.stage.empty() && workbench.is_matching());
    if (!badge->isHidden()) label->setText(badge_text(*shown));
  };
  QObject::connect(&workbench, &Workbench::shown_changed, badge, follow);
  QObject::connect(&workbench, &Workbench::view_settings_changed, badge, follow);
  return badge;
}

}  // namespace vergence
