#include "ui/features/tune/controls.h"

#include <QLabel>
#include <QStandardItemModel>

#include "ui/features/tune/score_kinds.h"
#include "ui/model/input_model.h"
#include "ui/model/text.h"
#include "ui/widgets/basic_widgets.h"
#include "ui/widgets/section.h"

namespace vergence {

QLabel* make_note(const QString& name) {
  QLabel* note = make_plain_label(name);
  note->setWordWrap(true);
  note->setMinimumWidth(1);
  return note;
}

void show_note(QLabel& note, const QString& text) {
  note.setText(text);
  note.setHidden(text.isEmpty());
}

QComboBox* make_narrow_menu(const QString& name, const QString& accessible_name) {
  auto* menu = new QComboBox;
  menu->setObjectName(name);
  menu->setAccessibleName(accessible_name);
  menu->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  menu->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
  ignore_wheel_until_focused(menu);
  return menu;
}

QComboBox* make_score_menu(const QString& name, InputModel& input, bool is_for_sweep) {
  QComboBox* menu = make_narrow_menu(name, "Score");
  auto* items = new QStandardItemModel(menu);
  menu->setModel(items);
  menu->addItem("automatic");
  menu->setItemData(0, tooltip_of("bad-1, or D1 for sparse truth; the proxy without truth"), Qt::ToolTipRole);
  for (const ScoreKind& kind : score_kinds()) {
    if ((kind.key == kTimeScore || kind.key == kPlaneScore) && !is_for_sweep) continue;
    menu->addItem(kind.label, to_qt(kind.key));
    menu->setItemData(menu->count() - 1, tooltip_of(kind.help), Qt::ToolTipRole);
  }
  const auto follow_truth = [menu, items, &input] {
    const bool has_truth = input.frame() && input.frame()->truth;
    const bool is_sequence = input.frame() && input.frame()->input->source()->is_sequence && !input.is_live();
    for (int row = 1; row < menu->count(); ++row) {
      const ScoreKind& kind = score_kind(menu->itemData(row).toString().toStdString());
      items->item(row)->setEnabled(kind.key == kFlickerScore ? is_sequence : has_truth || !kind.needs_truth);
    }
    if (!items->item(menu->currentIndex())->isEnabled()) menu->setCurrentIndex(0);
  };
  QObject::connect(&input, &InputModel::frame_changed, menu, follow_truth);
  QObject::connect(&input, &InputModel::truth_changed, menu, follow_truth);
  follow_truth();
  return menu;
}

std::string chosen_score(const QComboBox& menu) {
  return menu.currentData().toString().toStdString();
}

}  // namespace vergence
