#include "ui/features/probe/stage_panel.h"

#include <QHeaderView>
#include <QPainter>
#include <QStyledItemDelegate>
#include <QVBoxLayout>

#include "app/stages/stage_names.h"
#include "ui/features/probe/stage_choice.h"
#include "ui/model/pixel_text.h"
#include "ui/model/text.h"
#include "ui/widgets/basic_widgets.h"
#include "ui/widgets/plain_list.h"

namespace vergence {
namespace {

constexpr int kShareRole = Qt::UserRole;
constexpr int kCachedRole = Qt::UserRole + 1;

/// Where the summed costs are kept, as for a probe, optimising is split into stages::kSum and
/// stages::kSelect.
std::string listed_name(const StageTime& stage, const MatchResult& result) {
  return stage.name == stages::kSum && result.parameters.is_on(keys::kSgmEnabled) ? stages::kOptimise
                                                                                  : stage.name;
}

class TimeBar : public QStyledItemDelegate {
 public:
  using QStyledItemDelegate::QStyledItemDelegate;

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
    QStyledItemDelegate::paint(painter, option, index);
    QRect bar = option.rect.adjusted(4, 7, -4, -7);
    bar.setWidth(std::max(2, qRound(bar.width() * index.data(kShareRole).toDouble())));
    QColor color = option.palette.color(QPalette::Active, option.state.testFlag(QStyle::State_Selected)
                                                              ? QPalette::HighlightedText
                                                              : QPalette::Highlight);
    if (index.data(kCachedRole).toBool()) color.setAlpha(80);
    painter->fillRect(bar, color);
  }

  QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const override {
    return {40, option.fontMetrics.height() + 8};
  }
};

}  // namespace

StagePanel::StagePanel(Workbench& workbench)
    : workbench_(workbench), list_(new QTreeWidget), total_(make_plain_label("stage_total")) {
  set_up_plain_list(*list_, "stages", "Stages", 3);
  list_->setItemDelegateForColumn(kBar, new TimeBar(this));
  list_->header()->setStretchLastSection(false);
  list_->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
  list_->header()->setSectionResizeMode(kBar, QHeaderView::Stretch);
  list_->setMinimumWidth(19 * fontMetrics().height());
  // Not the current item, which the mere arrival of the focus may change.
  connect(list_, &QTreeWidget::itemSelectionChanged, this, [this] {
    if (list_->selectedItems().isEmpty()) return;
    show_stage(workbench_, list_->selectedItems().front()->text(kName).toStdString());
  });
  total_->setWordWrap(true);
  auto* help = new QLabel(
      "Choose a stage in bold, or press [ and ], to see the map after it. A pale bar is the time "
      "that a cached stage took when it last ran.");
  help->setWordWrap(true);

  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(8, 4, 8, 6);
  layout->addWidget(total_);
  layout->addWidget(list_, 1);
  layout->addWidget(help);
  connect(&workbench, &Workbench::shown_changed, this, &StagePanel::note_times);
}

void StagePanel::showEvent(QShowEvent* /*event*/) {
  refresh();
}

void StagePanel::note_times() {
  if (workbench_.shows_preview()) return;
  for (const StageTime& stage : workbench_.shown()->result->stages) {
    if (!stage.cached) last_times_[stage.name] = stage.milliseconds;
  }
  if (isVisible()) refresh();
}

void StagePanel::refresh() {
  if (!workbench_.shown()) return;
  const MatchResult& result = *workbench_.shown()->result;
  const auto count = static_cast<int>(result.stages.size());
  double longest = 1e-6;
  for (const StageTime& stage : result.stages) longest = std::max(longest, last_times_[stage.name]);
  const std::string chosen = stage_beside(workbench_, 0);
  const QSignalBlocker quiet(list_);
  set_row_count(*list_, count);
  for (int row = 0; row < count; ++row) {
    QTreeWidgetItem* item = list_->topLevelItem(row);
    fill_row(*item, result.stages[row], longest);
    if (item->text(kName) == to_qt(chosen)) list_->setCurrentItem(item);
  }
  const auto fresh = std::ranges::count(result.stages, false, &StageTime::cached);
  if (fresh == 0) return total_->setText("Every stage came from the cache.");
  total_->setText(QString("%1 of %2 stages ran, in %3, on %4.")
                      .arg(fresh)
                      .arg(count)
                      .arg(milliseconds_text(result.total_ms), to_qt(result.device)));
}

void StagePanel::fill_row(QTreeWidgetItem& item, const StageTime& stage, double longest) {
  const MatchResult& result = *workbench_.shown()->result;
  const std::string name = listed_name(stage, result);
  const bool has_map = std::ranges::count(result.map_stages, name) > 0;
  const double time = last_times_[stage.name];
  QFont name_font = font();
  name_font.setBold(has_map);
  // The arrow keys pass over those that are disabled.
  item.setFlags(has_map ? Qt::ItemIsEnabled | Qt::ItemIsSelectable : Qt::NoItemFlags);
  item.setText(kName, to_qt(name));
  item.setFont(kName, name_font);
  item.setData(kBar, kShareRole, time / longest);
  item.setData(kBar, kCachedRole, stage.cached);
  item.setText(kTime, !stage.cached ? milliseconds_text(time)
                      : time > 0    ? "cached, " + milliseconds_text(time)
                                    : "cached");
  item.setTextAlignment(kTime, Qt::AlignRight | Qt::AlignVCenter);
}

}  // namespace vergence
