#include "ui/features/compare/compare_bar.h"

#include <QButtonGroup>
#include <QComboBox>
#include <QHBoxLayout>
#include <QPushButton>
#include <QToolButton>

#include "app/compare/verdicts.h"
#include "ui/model/text.h"

namespace vergence {
namespace {

QComboBox* make_rule_box(Comparer& comparer) {
  auto* rules = new QComboBox;
  rules->setObjectName("compare_rule");
  rules->setAccessibleName("Score by which a pixel is wrong");
  for (size_t rule = 0; rule < kWrongRules.size(); ++rule)
    rules->addItem("by " + to_qt(kMetrics[rule].label));
  const auto follow = [&comparer, rules] {
    rules->setCurrentIndex(static_cast<int>(comparer.settings().rule));
    rules->setToolTip(tooltip_of(to_qt(kMetrics.at(comparer.settings().rule).help)));
    rules->setVisible(comparer.settings().mode == CompareMode::Verdicts);
  };
  rules->hide();
  rules->setCurrentIndex(static_cast<int>(comparer.settings().rule));
  QObject::connect(&comparer, &Comparer::settings_changed, rules, follow);
  QObject::connect(rules, &QComboBox::activated, rules, [&comparer](int rule) {
    comparer.set_settings({comparer.settings().mode, static_cast<size_t>(rule)});
  });
  return rules;
}

/// Where the open input has a frame of the snapshot's name, other than the present one.
std::optional<size_t> frame_to_go_to(Comparer& comparer) {
  const SharedComparePicture& picture = comparer.shown();
  if (!picture || !picture->snapshot || picture->before) return std::nullopt;
  const OpenFrame& frame = *comparer.workbench().input().frame();
  const std::optional<size_t> found = picture->snapshot->frame.find_in(*frame.input->source());
  return found == frame.index ? std::nullopt : found;
}

QPushButton* make_frame_button(Comparer& comparer) {
  auto* button = new QPushButton("Go to Its Frame");
  button->setObjectName("go_to_frame");
  button->hide();
  QObject::connect(&comparer, &Comparer::shown_changed, button,
                   [&comparer, button] { button->setVisible(frame_to_go_to(comparer).has_value()); });
  QObject::connect(button, &QPushButton::clicked, button, [&comparer] {
    Playhead& playhead = comparer.workbench().input().playhead();
    playhead.set_playing(false);
    if (const auto frame = frame_to_go_to(comparer)) playhead.seek(*frame);
  });
  return button;
}

}  // namespace

void add_compare_controls(DisplayBar& display, Comparer& comparer) {
  auto* bar = new QWidget;
  auto* line = new QHBoxLayout(bar);
  line->setContentsMargins({});
  line->setSpacing(2);
  auto* modes = new QButtonGroup(bar);
  for (const CompareModeName& mode : kCompareModes) {
    auto* button = new QToolButton;
    button->setObjectName(QString("compare_") + mode.key);
    button->setText(mode.title);
    button->setToolTip(tooltip_of(mode.help));
    button->setCheckable(true);
    button->setAutoRaise(true);
    modes->addButton(button, static_cast<int>(modes->buttons().size()));
    line->addWidget(button);
  }
  const auto follow = [&comparer, modes] {
    const QSignalBlocker quiet(modes);
    modes->button(static_cast<int>(comparer.settings().mode))->setChecked(true);
  };
  follow();
  QObject::connect(&comparer, &Comparer::settings_changed, bar, follow);
  QObject::connect(modes, &QButtonGroup::idToggled, bar, [&comparer](int mode, bool is_on) {
    if (is_on) comparer.set_mode(static_cast<CompareMode>(mode));
  });
  display.add_group(kCompareView, {bar, make_rule_box(comparer), make_frame_button(comparer)});
  QObject::connect(&comparer, &Comparer::shown_changed, &display, [&] {
    if (comparer.shown()) display.offer(kCompareView, comparer.shown()->layer->style_use);
  });
}

}  // namespace vergence
