#include "ui/features/calibrate/calibration_model.h"

#include <QDateTime>
#include <QStandardPaths>

#include "app/calibrate/poses.h"
#include "app/core/failure.h"
#include "app/io/files.h"
#include "ui/model/text.h"

namespace vergence {
namespace {

/// Projects and exports name their calibration, so each one gets a file that stays.
Path new_kept_file() {
  return to_path(QStandardPaths::writableLocation(QStandardPaths::AppDataLocation) + "/calibrations/rig-" +
                 QDateTime::currentDateTime().toString("yyyyMMdd-hhmmss-zzz") + ".yaml");
}

}  // namespace

CalibrationModel::CalibrationModel(Workbench& workbench, QObject* parent)
    : QObject(parent), workbench_(workbench) {
  workbench.watch(job_.worker());
  connect(&workbench.input(), &InputModel::opened, this, &CalibrationModel::start_over);
  connect(&workbench.input(), &InputModel::frame_changed, this, [this] {
    if (is_collecting_ && !job_.worker().is_busy()) look_at_newest_pair();
  });
}

const SharedInput& CalibrationModel::raw_input() {
  const Input& open = *workbench_.input().frame()->input;
  if (!raw_) raw_ = raw_input_of(open.source(), open.options().corrections);
  return raw_;
}

void CalibrationModel::set_board(const Board& board) {
  const Board before = std::exchange(board_, board);
  if (board == before) return;
  if (board.size != before.size || board.is_charuco() != before.is_charuco()) return start_over();
  cancel();
  for (BoardPair& pair : boards_.pairs) {
    for (cv::Point3f& corner : pair.observation.on_board) corner *= board.square_m / before.square_m;
  }
  // Files are searched again, since the markers' size may be what kept them from being found.
  set_boards(is_live() ? boards_ : BoardPairs());
}

void CalibrationModel::set_collecting(bool is_collecting) {
  const QString failure = is_collecting ? to_qt(failure_of([this] { check_board(board_); })) : "";
  is_collecting_ = is_collecting && is_live() && failure.isEmpty();
  in_sight_ = {};
  if (is_collecting_) set_boards(boards_);
  emit changed();
  if (!failure.isEmpty()) emit failed(failure);
}

void CalibrationModel::look_at_newest_pair() {
  job_.start([this, raw = raw_input(), board = board_](const LatestJob::Ticket& ticket) {
    ticket.deliver([this, pair = look_for_board(raw->frame(0), board)] { consider(pair); });
    return Worker::Delivery();
  });
}

void CalibrationModel::consider(BoardPair pair) {
  // Two cameras rarely expose at the same moment, so a board that moves would give a wrong baseline.
  constexpr double kStill = 0.03;
  if (!is_collecting_) return;
  const cv::Size image = pair.image;
  const BoardObservation before = std::exchange(in_sight_, pair).observation;
  emit changed();
  if (pair.observation.empty() || before.empty() || pose_difference(before, pair.observation, image) > kStill)
    return;
  BoardPairs boards = boards_.image == image ? boards_ : BoardPairs{image, {}};
  const auto is_alike = [&](const BoardPair& kept) {
    return pose_difference(kept.observation, pair.observation, image) < 1;
  };
  if (std::ranges::any_of(boards.pairs, is_alike)) return;
  pair.name = "Pose " + std::to_string(boards.pairs.size() + 1);
  boards.pairs.push_back(std::move(pair));
  set_boards(std::move(boards));
}

void CalibrationModel::calibrate(std::optional<LensKind> kind) {
  if (!workbench_.input().frame()) return;
  if (workbench_.input().has_one_view()) return emit failed(kNeedsTwoViews);
  cancel();
  is_collecting_ = false;
  activity_ = "Calibrating…";
  emit changed();
  job_.start([this, kind, raw = raw_input(), board = board_, known = boards_,
              file = new_kept_file()](const LatestJob::Ticket& ticket) {
    const auto report = [this, &ticket](size_t done, size_t total) {
      if (ticket.is_cancelled()) throw Cancelled();
      ticket.deliver([this, done, total] {
        activity_ = done < total ? QString("Looking for the board: %1 of %2 pairs").arg(done).arg(total)
                                 : "Calibrating…";
        emit changed();
      });
    };
    BoardPairs boards = known;
    std::optional<RigCalibration> calibration;
    const QString failure = to_qt(failure_of([&] {
      if (boards.pairs.empty() && !raw->source()->is_live) boards = find_boards(raw, board, report);
      calibration = calibrate_rig(boards, kind);
      make_folder(file.parent_path());
      write_rig({.file = file}, *calibration);
    }));
    ticket.deliver([this, boards, calibration, failure, file] {
      activity_.clear();
      set_boards(boards, calibration);
      if (!failure.isEmpty()) return emit failed(failure);
      apply(file);
    });
    return Worker::Delivery();
  });
}

void CalibrationModel::apply(const Path& file) {
  if (!calibration_) return;
  const bool swap = raw_->options().corrections.swap != calibration_->views_are_swapped;
  workbench_.input().edit_options([&](InputOptions& options) {
    options.camera = {{file}};
    options.corrections = {.swap = swap, .rectify = Rectify::Calibration, .bayer = options.corrections.bayer};
  });
}

void CalibrationModel::save(const RigOutputs& outputs) {
  if (!calibration_) return;
  job_.worker().post([this, outputs, calibration = *calibration_, raw = raw_] {
    std::vector<Path> files;
    const QString failure = to_qt(failure_of([&] {
      check_rig_outputs(outputs, *raw->source());
      files = write_rig(outputs, calibration);
    }));
    return [this, files, failure] {
      if (files.empty()) return emit failed(failure);
      emit saved(to_qt("Saved " + in_quotes(files.front()) + (files.size() > 1 ? " and its partner." : ".")));
    };
  });
}

void CalibrationModel::cancel() {
  job_.cancel();
  activity_.clear();
  emit changed();
}

void CalibrationModel::start_over() {
  cancel();
  raw_.reset();
  is_collecting_ = false;
  in_sight_ = {};
  set_boards({});
}

void CalibrationModel::set_boards(BoardPairs boards, std::optional<RigCalibration> calibration) {
  boards_ = std::move(boards);
  calibration_ = std::move(calibration);
  advice_ = to_qt(next_pose_advice(this->boards().observations(), boards_.image));
  emit boards_changed();
  emit changed();
}

}  // namespace vergence
