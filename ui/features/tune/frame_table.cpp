#include "ui/features/tune/frame_table.h"

#include <QHeaderView>
#include <QScopedValueRollback>

#include "ui/model/text.h"

namespace vergence {
namespace {

/// The columns after the name.
constexpr std::array<std::string_view, 4> kFrameColumns = {"d1", "bad_1", "mean_error", kProxyScore};
constexpr int kProxyColumn = kFrameColumns.size();

const ScoreKind& kind_in_column(int column) {
  return score_kind(kFrameColumns.at(column - 1));
}

}  // namespace

class FrameTable::Row : public QTreeWidgetItem {
 public:
  enum class Rank { Mean, EarlierMean, Failure, Frame };

  Row(Rank rank, const FrameScore& frame) : rank_(rank), frame_(frame) {
    const QString& failure = frame.measurement.failure;
    setText(0, failure.isEmpty() ? frame.name : "⚠ " + frame.name + ": " + failure);
    setToolTip(0, tooltip_of(failure.isEmpty() ? frame.name : failure));
    if (rank < Rank::Failure) setFlags(Qt::ItemIsEnabled);
    QFont font;
    setSizeHint(0, {0, QFontMetrics(font).height() * 3 / 2});
    font.setBold(rank == Rank::Mean);
    font.setItalic(rank == Rank::EarlierMean);
    for (int column = 0; column <= kProxyColumn; ++column) {
      setFont(column, font);
      if (column > 0) setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
    }
    if (failure.isEmpty()) show_measurement(frame.measurement);
  }

  Rank rank() const { return rank_; }
  const FrameScore& frame() const { return frame_; }

  void show_measurement(const Measurement& measurement) {
    for (int column = 1; column <= kProxyColumn; ++column)
      setText(column, kind_in_column(column).text(measurement.of(kind_in_column(column).key)));
  }

  bool operator<(const QTreeWidgetItem& item) const override {
    const auto& other = static_cast<const Row&>(item);
    const bool descends = treeWidget()->header()->sortIndicatorOrder() == Qt::DescendingOrder;
    if (rank_ != other.rank_) return (rank_ < other.rank_) != descends;
    const int column = treeWidget()->sortColumn();
    return std::pair(sort_value(column), frame_.index) <
           std::pair(other.sort_value(column), other.frame_.index);
  }

 private:
  double sort_value(int column) const {
    const double value = column > 0 ? frame_.measurement.of(kind_in_column(column).key) : 0;
    return std::isnan(value) ? -1 : value;
  }

  Rank rank_;
  FrameScore frame_;
};

FrameTable::FrameTable() {
  setObjectName("frames_table");
  setAccessibleName("Scores of the frames");
  setRootIsDecorated(false);
  setUniformRowHeights(true);
  setAllColumnsShowFocus(true);
  setTextElideMode(Qt::ElideMiddle);
  setColumnCount(kProxyColumn + 1);
  headerItem()->setText(0, "frame");
  header()->setStretchLastSection(false);
  header()->setSectionResizeMode(0, QHeaderView::Stretch);
  for (int column = 1; column <= kProxyColumn; ++column) {
    headerItem()->setText(column, kind_in_column(column).label.section(' ', -1));
    headerItem()->setToolTip(column, tooltip_of(kind_in_column(column).help));
    headerItem()->setTextAlignment(column, Qt::AlignCenter);
    setColumnWidth(column, fontMetrics().horizontalAdvance("100.00 %") + 6);
  }
  setSortingEnabled(true);
  connect(this, &QTreeWidget::currentItemChanged, this, [this](QTreeWidgetItem* now) { choose(now); });
}

void FrameTable::choose(QTreeWidgetItem* item) {
  const auto* row = static_cast<Row*>(item);
  if (row == nullptr || is_following_) return;
  if (row->rank() == Row::Rank::Failure) emit failure_chosen(row->frame().measurement.failure);
  if (row->rank() == Row::Rank::Frame) emit frame_chosen(row->frame().index);
}

Measurement FrameTable::means() const {
  Measurement means;
  for (const auto& [key, sum] : sums_) means.by_key[key] = sum.total / sum.count;
  return means;
}

void FrameTable::restart(bool keeps_means) {
  const QScopedValueRollback following(is_following_, true);
  clear();
  if (keeps_means) addTopLevelItem(new Row(Row::Rank::EarlierMean, {0, "Mean before", means()}));
  mean_row_ = new Row(Row::Rank::Mean, {0, "Mean"});
  addTopLevelItem(mean_row_);
  rows_.clear();
  sums_.clear();
  has_truth_ = lacks_truth_ = false;
}

void FrameTable::sort_worst_first(const std::string& score) {
  for (int column = 1; column <= kProxyColumn; ++column) {
    setColumnHidden(column, (column == kProxyColumn) != (score == kProxyScore));
    if (kind_in_column(column).key == score) sortByColumn(column, Qt::DescendingOrder);
  }
}

void FrameTable::add(const FrameScore& frame) {
  const bool has_failed = !frame.measurement.failure.isEmpty();
  Row* row = rows_[frame.index] = new Row(has_failed ? Row::Rank::Failure : Row::Rank::Frame, frame);
  addTopLevelItem(row);
  if (has_failed) return row->setFirstColumnSpanned(true);

  for (const auto& [key, value] : frame.measurement.by_key) {
    if (!std::isnan(value)) sums_[key] = {sums_[key].total + value, sums_[key].count + 1};
  }
  mean_row_->show_measurement(means());
  if (frame.measurement.by_key.contains("d1")) {
    has_truth_ = true;
  } else {
    lacks_truth_ = true;
  }
  for (int column = 1; column <= kProxyColumn; ++column)
    setColumnHidden(column, !(column == kProxyColumn ? lacks_truth_ : has_truth_));
}

void FrameTable::show_frame(size_t index) {
  const QScopedValueRollback following(is_following_, true);
  setCurrentItem(rows_.contains(index) ? rows_.at(index) : nullptr);
}

}  // namespace vergence
