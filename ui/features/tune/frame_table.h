#pragma once

#include <QTreeWidget>

#include "ui/features/tune/frame_methods.h"

namespace vergence {

/// A row of scores for each frame. The means and the frames that failed stay on top, however it is sorted.
class FrameTable : public QTreeWidget {
  Q_OBJECT

 public:
  FrameTable();

  /// Empties the table. With `keeps_means`, the present means stay as a row to compare with.
  /// With methods, each gets a column of one score, in place of the several scores of the present parameters.
  void restart(bool keeps_means, const QStringList& methods, const QString& present);
  void sort_worst_first(const std::string& score);
  void add(FrameScore frame);
  /// Selects the frame's row, without choosing it.
  void show_frame(size_t index);

  int frame_count() const { return static_cast<int>(rows_.size()); }
  bool has_truth() const { return has_truth_; }
  /// The scores of the frames that have truth, and the score that the table is sorted by.
  MethodTable methods() const;
  const Metric& sorted_metric() const;
  bool shows_proxy() const { return lacks_truth_; }

 signals:
  void frame_chosen(size_t index);
  void failure_chosen(const QString& sentence);

 private:
  class Row;

  struct Sum {
    double total = 0;
    int count = 0;
  };

  void choose(QTreeWidgetItem* item);
  Measurement means() const;
  void show_columns();

  std::vector<ScoreKind> columns_;  ///< They follow the name. Those of the methods come last.
  QStringList methods_;
  QString present_;  ///< The name of the present parameters.
  std::string score_;
  std::map<size_t, Row*> rows_;
  std::map<std::string, Sum> sums_;
  Row* mean_row_ = nullptr;
  bool has_truth_ = false;
  bool lacks_truth_ = false;
  bool is_following_ = false;
};

}  // namespace vergence
