#pragma once

#include <QWidget>

#include "ui/model/workbench.h"

class QCheckBox;
class QLabel;
class QToolButton;

namespace vergence {

/// The scores of the result that is shown, each with its change since the last setting. It takes no room
/// without truth.
class ScorePanel : public QWidget {
  Q_OBJECT

 public:
  explicit ScorePanel(Workbench& workbench);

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
  /// The metrics that suit the data, or all of them, as far as they fit.
  std::vector<size_t> chosen_columns(const Presentation& shown) const;
  void arrange(const std::vector<size_t>& columns);
  void show_summary(const Presentation& shown);
  void show_row(const Row& row, const std::optional<Scores>& now, const std::optional<Scores>& before,
                const std::vector<size_t>& columns);

  Workbench& workbench_;
  std::array<Row, kRegions.size()> rows_{};
  std::array<QLabel*, kMetrics.size()> headers_{};
  std::pair<bool, std::vector<size_t>> arranged_;
  std::map<std::string, double> stage_ms_;  ///< A cached stage counts with the time that it last took.
  QLabel* source_;
  QLabel* verdict_;
  QCheckBox* holes_;
  QToolButton* show_all_;
  QLabel* time_;
  QWidget* heading_;
  QWidget* table_;
};

}  // namespace vergence
