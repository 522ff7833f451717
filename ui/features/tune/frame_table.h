#pragma once

#include <QTreeWidget>

#include "ui/features/tune/score_kinds.h"

namespace vergence {

struct FrameScore {
  size_t index;
  QString name;
  Measurement measurement{};
};

/// A row of scores for each frame. The means and the frames that failed stay on top, however it is sorted.
class FrameTable : public QTreeWidget {
  Q_OBJECT

 public:
  FrameTable();

  /// Empties the table. With `keeps_means`, the present means stay as a row to compare with.
  void restart(bool keeps_means);
  void sort_worst_first(const std::string& score);
  void add(const FrameScore& frame);
  /// Selects the frame's row, without choosing it.
  void show_frame(size_t index);

  int frame_count() const { return static_cast<int>(rows_.size()); }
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

  std::map<size_t, Row*> rows_;
  std::map<std::string, Sum> sums_;
  Row* mean_row_ = nullptr;
  bool has_truth_ = false;
  bool lacks_truth_ = false;
  bool is_following_ = false;
};

}  // namespace vergence
