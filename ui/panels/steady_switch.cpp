#include "ui/panels/steady_switch.h"

#include <QCheckBox>
#include <QHBoxLayout>
#include <QLabel>

#include "ui/model/score_text.h"
#include "ui/model/text.h"
#include "ui/widgets/basic_widgets.h"

namespace vergence {

QWidget* make_steady_switch(Workbench& workbench, const QString& name) {
  constexpr int kUsualFrames = 4;
  auto* steady = new QCheckBox("Steady");
  steady->setObjectName(name);
  steady->setFocusPolicy(Qt::TabFocus);
  steady->setToolTip(tooltip_of("Lets earlier frames steady the map, with the camera's motion taken out"));
  QLabel* flicker = make_plain_label(name + "_flicker");
  flicker->setFixedWidth(flicker->fontMetrics().horizontalAdvance("flicker 100.0 %") + 2);
  auto* both = new QWidget;
  auto* line = new QHBoxLayout(both);
  line->setContentsMargins({});
  line->addWidget(steady);
  line->addWidget(flicker);

  ParameterModel& model = workbench.model();
  QObject::connect(steady, &QCheckBox::clicked, &model,
                   [&model](bool on) { model.set(keys::kTemporalFrames, on ? kUsualFrames : 0); });
  const auto follow = [&model, steady] {
    steady->setChecked(model.parameters().is_on(keys::kTemporalFrames));
  };
  QObject::connect(&model, &ParameterModel::changed, steady, follow);
  follow();
  QObject::connect(&workbench, &Workbench::shown_changed, flicker, [&workbench, flicker] {
    const Presentation& shown = *workbench.shown();
    const auto percent = [](std::optional<double> value) {
      return value ? QString::number(*value, 'f', 1) + " %" : "–";
    };
    flicker->setText("flicker " + percent(shown.result->sequence.flicker));
    flicker->setToolTip(tooltip_of(
        kFlickerHelp + (shown.previous_flicker
                            ? " With the last setting it was " + percent(shown.previous_flicker) + "."
                            : QString())));
  });
  const auto follow_input = [&workbench, both] {
    both->setVisible(workbench.input().is_over_time() && workbench.is_matching());
  };
  QObject::connect(&workbench.input(), &InputModel::frame_changed, both, follow_input);
  QObject::connect(&workbench, &Workbench::view_settings_changed, both, follow_input);
  return both;
}

}  // namespace vergence
