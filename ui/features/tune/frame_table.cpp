#include "ui/features/tune/frame_table.h"

#include <QHeaderView>
#include <QScopedValueRollback>

#include "ui/model/text.h"

namespace vergence {
namespace {

constexpr std::array<std::string_view, 4> kFrameColumns = {"d1", "bad_1", "mean_error", kProxyScore};
constexpr int kProxyColumn = kFrameColumns.size();

}  // namespace

class FrameTable::Row : public QTreeWidgetItem {
 public:
  enum class Rank { Mean, EarlierMean, Failure, Frame };

  Row(const std::vector<ScoreKind>& columns, Rank rank, const FrameScore& frame)
      : columns_(columns), rank_(rank), frame_(frame) {
    const QString failure = to_qt(frame.measurement.failure);
    setText(0, failure.isEmpty() ? frame.name : "⚠ " + frame.name + ": " + failure);
    setToolTip(0, tooltip_of(failure.isEmpty() ? frame.name : failure));
    if (rank < Rank::Failure) setFlags(Qt::ItemIsEnabled);
    QFont font;
    setSizeHint(0, {0, QFontMetrics(font).height() * 3 / 2});
    font.setBold(rank == Rank::Mean);
    font.setItalic(rank == Rank::EarlierMean);
    for (int column = 0; column <= std::ssize(columns); ++column) {
      setFont(column, font);
      if (column > 0) setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
    }
    if (failure.isEmpty()) show_measurement(frame.measurement);
  }

  Rank rank() const { return rank_; }
  const FrameScore& frame() const { return frame_; }

  void show_measurement(const Measurement& measurement) {
    for (int column = 1; column <= std::ssize(columns_); ++column)
      setText(column, columns_[column - 1].text(measurement.of(columns_[column - 1].key)));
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
    const double value = column > 0 ? frame_.measurement.of(columns_.at(column - 1).key) : 0;
    return std::isnan(value) ? -1 : value;
  }

  const std::vector<ScoreKind>& columns_;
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
  header()->setStretchLastSection(false);
  header()->setMinimumSectionSize(fontMetrics().horizontalAdvance("100.00 %"));
  header()->setTextElideMode(Qt::ElideMiddle);
  restart(false, {}, {});
  setSortingEnabled(true);
  connect(this, &QTreeWidget::currentItemChanged, this, [this](QTreeWidgetItem* now) { choose(now); });
}

void FrameTable::choose(QTreeWidgetItem* item) {
  const auto* row = static_cast<Row*>(item);
  if (row == nullptr || is_following_) return;
  if (row->rank() == Row::Rank::Failure) emit failure_chosen(to_qt(row->frame().measurement.failure));
  if (row->rank() == Row::Rank::Frame) emit frame_chosen(row->frame().index);
}

Measurement FrameTable::means() const {
  Measurement means;
  for (const auto& [key, sum] : sums_) means.by_key[key] = sum.total / sum.count;
  return means;
}

void FrameTable::restart(bool keeps_means, const QStringList& methods, const QString& present) {
  present_ = present;
  const QScopedValueRollback following(is_following_, true);
  clear();
  keeps_means = keeps_means && methods == methods_;
  methods_ = methods;
  columns_.clear();
  for (const std::string_view key : kFrameColumns) columns_.push_back(score_kind(key));
  for (const QString& name : methods.isEmpty() ? methods : methods + QStringList(present)) {
    ScoreKind& column = columns_.emplace_back();
    column.key = "method " + std::to_string(columns_.size() - 1);
    column.label = column.help = name;
    column.unit = "%";
  }
  setColumnCount(static_cast<int>(columns_.size()) + 1);
  headerItem()->setText(0, "frame");
  header()->setSectionResizeMode(0, QHeaderView::Stretch);
  for (int column = 1; column < columnCount(); ++column) {
    const ScoreKind& kind = columns_[column - 1];
    headerItem()->setText(column, column > kProxyColumn ? kind.label : kind.label.section(' ', -1));
    headerItem()->setToolTip(column, tooltip_of(kind.help));
    headerItem()->setTextAlignment(column, Qt::AlignCenter);
    setColumnWidth(column, fontMetrics().horizontalAdvance("100.00 %") + 6);
  }
  if (keeps_means) addTopLevelItem(new Row(columns_, Row::Rank::EarlierMean, {0, "Mean before", means()}));
  mean_row_ = new Row(columns_, Row::Rank::Mean, {0, "Mean"});
  addTopLevelItem(mean_row_);
  rows_.clear();
  sums_.clear();
  has_truth_ = lacks_truth_ = false;
}

void FrameTable::sort_worst_first(const std::string& score) {
  score_ = score;
  has_truth_ = score != kProxyScore;
  lacks_truth_ = !has_truth_;
  show_columns();
  const auto sorted =
      methods_.isEmpty() ? std::ranges::find(columns_, score, &ScoreKind::key) : columns_.end() - 1;
  sortByColumn(static_cast<int>(sorted - columns_.begin()) + 1, Qt::DescendingOrder);
  if (!methods_.isEmpty()) headerItem()->setText(0, score_kind(score).label);
}

void FrameTable::show_columns() {
  for (int column = 1; column < columnCount(); ++column) {
    const bool is_shown =
        column == kProxyColumn ? lacks_truth_ : has_truth_ && (column > kProxyColumn || methods_.isEmpty());
    setColumnHidden(column, !is_shown);
  }
}

const Metric& FrameTable::sorted_metric() const {
  const bool is_metric = sortColumn() > 0 && sortColumn() < kProxyColumn;
  const auto* found =
      std::ranges::find(kMetrics, is_metric ? columns_[sortColumn() - 1].key : score_, &Metric::key);
  return found != kMetrics.end() ? *found : kMetrics.front();
}

MethodTable FrameTable::methods() const {
  MethodTable table;
  for (const QString& name : methods_) table.methods.push_back({name.toStdString(), {}});
  table.methods.push_back({present_.toStdString(), {}});
  for (const auto& [index, row] : rows_) {
    const std::vector<std::optional<ScoreSheet>>& sheets = row->frame().sheets;
    if (sheets.empty() || !has_truth_) continue;
    table.scenes.push_back(row->frame().name.toStdString());
    for (qsizetype i = 0; i < methods_.size(); ++i) table.methods[i].scenes.push_back(sheets[i]);
    table.methods.back().scenes.push_back(sheets.back());
  }
  return table;
}

void FrameTable::add(FrameScore frame) {
  for (size_t i = 0; i < frame.sheets.size() && !methods_.isEmpty(); ++i) {
    if (const std::optional<ScoreSheet>& sheet = frame.sheets[i])
      frame.measurement.by_key[columns_.at(kProxyColumn + i).key] = sheet->headline().*sorted_metric().value;
  }
  const bool has_failed = !frame.measurement.failure.empty();
  Row* row = rows_[frame.index] =
      new Row(columns_, has_failed ? Row::Rank::Failure : Row::Rank::Frame, frame);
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
  show_columns();
}

void FrameTable::show_frame(size_t index) {
  const QScopedValueRollback following(is_following_, true);
  setCurrentItem(rows_.contains(index) ? rows_.at(index) : nullptr);
}

}  // namespace vergence
