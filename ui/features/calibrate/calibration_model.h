#pragma once

#include "app/jobs/calibrate.h"
#include "ui/model/workbench.h"

namespace vergence {

/// Gathers pairs that show a board from the open input, calibrates from them, and gives the input the result.
class CalibrationModel : public QObject {
  Q_OBJECT

 public:
  CalibrationModel(Workbench& workbench, QObject* parent);

  /// The pairs stay if only the length of a square changes.
  void set_board(const Board& board);
  /// While this is on, each new pose in which the board is held still before live cameras is kept.
  void set_collecting(bool is_collecting);
  /// Fits the collected poses, or for files, those that it finds in them.
  void calibrate(std::optional<LensKind> kind);
  void cancel();
  void start_over();
  void save(const RigOutputs& outputs);

  bool is_live() const { return workbench_.input().is_live(); }
  bool is_collecting() const { return is_collecting_; }
  /// Says what is under way, if anything is.
  const QString& activity() const { return activity_; }
  /// After a calibration, they have their errors.
  const BoardPairs& boards() const { return calibration_ ? calibration_->boards : boards_; }
  /// The pair that was looked at last while collecting.
  const BoardPair& in_sight() const { return in_sight_; }
  const std::optional<RigCalibration>& calibration() const { return calibration_; }
  /// What to photograph next.
  const QString& advice() const { return advice_; }

 signals:
  void changed();
  void boards_changed();
  void failed(const QString& sentence);
  void saved(const QString& sentence);

 private:
  const SharedInput& raw_input();
  void look_at_newest_pair();
  void consider(BoardPair pair);
  void set_boards(BoardPairs boards, std::optional<RigCalibration> calibration = {});
  void apply(const Path& file);

  Workbench& workbench_;
  Board board_;
  /// It keeps the order that the views had at the first pair, so that all pairs agree.
  SharedInput raw_;
  BoardPairs boards_;
  BoardPair in_sight_;
  std::optional<RigCalibration> calibration_;
  bool is_collecting_ = false;
  QString activity_;
  QString advice_;
  LatestJob job_;
};

}  // namespace vergence
