#include "ui/features/compare/compare_table.h"

#include <QHeaderView>
#include <QScrollBar>

#include "ui/model/score_text.h"
#include "ui/model/text.h"
#include "ui/widgets/look.h"

namespace vergence {
namespace {

QString compared_value_text(const Parameter& parameter, const Parameters& parameters) {
  if (!parameters.applies(parameter)) return "unused";
  const std::string text = parameters.text(parameter);
  if (parameter.is_file()) return text.empty() ? "none" : to_qt(Path(text).filename().string());
  return to_qt(text);
}

}  // namespace

CompareTable::CompareTable(Comparer& comparer) {
  setObjectName("compare_table");
  setAccessibleName("Scores and parameters of the snapshot and the result");
  setHeaderLabels({"", "Snapshot", "Result"});
  setRootIsDecorated(false);
  setSelectionMode(NoSelection);
  setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  header()->setDefaultAlignment(Qt::AlignRight | Qt::AlignVCenter);
  header()->setStretchLastSection(false);
  header()->setSectionsMovable(false);
  header()->setSectionResizeMode(QHeaderView::Fixed);
  header()->setSectionResizeMode(0, QHeaderView::Stretch);
  for (const int column : {1, 2}) setColumnWidth(column, fontMetrics().horizontalAdvance("100.00 px") + 10);
  connect(&comparer, &Comparer::shown_changed, this, [this, &comparer] { show_picture(comparer.shown()); });
}

void CompareTable::show_picture(const SharedComparePicture& picture) {
  const int scrolled = verticalScrollBar()->value();
  clear();
  if (!picture || !picture->before) return;
  add_scores(*picture);
  add_parameters(*picture);
  doItemsLayout();
  verticalScrollBar()->setValue(scrolled);
}

void CompareTable::add_scores(const ComparePicture& picture) {
  if (!picture.evaluation) return;
  const Scores& before = picture.evaluation->scores.headline();
  const Scores& now = picture.live->evaluation->scores.headline();
  add_line(picture.evaluation->scores.non_occluded ? "Scores, non-occluded" : "Scores, all pixels", true);
  for (const Metric& metric : kMetrics) {
    const ScoreChange change(metric, before, now);
    QTreeWidgetItem* row = add_row({to_qt(metric.label), score_text(metric, before), score_text(metric, now)},
                                   to_qt(metric.help) + "\nNow " + change.verdict_text());
    if (change.amount != 0) row->setFont(change.is_better ? 2 : 1, bold_font(font()));
  }
}

void CompareTable::add_parameters(const ComparePicture& picture) {
  const std::optional<Parameters>& before = picture.snapshot->parameters;
  if (!before) {
    add_line("Another tool's map", true);
    for (const QString& part : to_qt(picture.snapshot->origin).split('\n')) add_line(part);
    return;
  }
  const Parameters& now = picture.live->result->parameters;
  const std::vector<const Parameter*> differing = matching_differences(*before, now);
  add_line("Parameters that differ", true);
  if (differing.empty()) add_line("None yet. Change one to see its effect.");
  for (const Parameter* parameter : differing) {
    add_row({to_qt(parameter->label), compared_value_text(*parameter, *before),
             compared_value_text(*parameter, now)},
            to_qt(parameter->group + " ▸ " + parameter->label + "\n" + parameter->key + ": " +
                  before->text(*parameter) + " → " + now.text(*parameter)));
  }
}

QTreeWidgetItem* CompareTable::add_row(const QStringList& cells, const QString& help) {
  auto* row = new QTreeWidgetItem(this, cells);
  for (int column = 0; column < cells.size(); ++column) {
    row->setToolTip(column, tooltip_of(help));
    if (column > 0) row->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
  }
  return row;
}

void CompareTable::add_line(const QString& text, bool is_heading) {
  QTreeWidgetItem* row = add_row({text}, text);
  row->setFirstColumnSpanned(true);
  if (!is_heading) return;
  row->setFont(0, bold_font(font()));
  row->setSizeHint(0, {0, fontMetrics().height() + 8});
  row->setTextAlignment(0, Qt::AlignLeft | Qt::AlignBottom);
}

}  // namespace vergence
