#pragma once

#include <QWidget>

#include "ui/model/workbench.h"

class QCheckBox;
class QLabel;

namespace vergence {

/// The scores of the result that is shown, each with its change since the last setting.
class ScorePanel : public QWidget {
  Q_OBJECT

 public:
  explicit ScorePanel(Workbench& workbench);

  /// The line that serves as the dock's title bar. The dock takes ownership of it.
  QWidget* heading() const { return heading_; }

 protected:
  void changeEvent(QEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;

 private:
  struct Cell {
    QLabel* value;
    QLabel* change;
  };
  struct Row {
    QLabel* label;
    std::array<Cell, kMetrics.size()> cells;
  };

  QWidget* make_heading();
  QWidget* make_table();
  void refresh();
  bool shows_column(size_t x) const;
  void show_summary(const Presentation& shown);
  void show_row(const Row& row, const std::optional<Scores>& now, const std::optional<Scores>& before);

  Workbench& workbench_;
  std::array<Row, kRegions.size()> rows_{};
  std::array<QLabel*, kMetrics.size()> headers_{};
  bool is_narrow_ = false;
  QLabel* source_;
  QLabel* verdict_;
  QCheckBox* holes_;
  QWidget* heading_;
  QWidget* table_;
};

}  // namespace vergence
