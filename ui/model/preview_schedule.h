#pragma once

#include <QTimer>

#include "app/pipeline/pipeline.h"

namespace vergence {

struct PreviewRule {
  double above_ms = 100;  ///< A pair whose latest full run took longer is previewed.
  int rest_ms = 250;      ///< A slider must rest this long before the full run starts.
};

/// Decides when a move of a slider gets a preview, and when the full run is due after it.
class PreviewSchedule : public QObject {
  Q_OBJECT

 public:
  PreviewSchedule();

  void set_rule(const PreviewRule& rule) { rule_ = rule; }
  void note_full_run(const MatchResult& result);
  /// Returns the reduction of the preview for this move and schedules a full run, or returns 1 if the pair is
  /// quick enough.
  int note_move(const StereoPair& pair);

  /// The reduction of a coarse map to show while the refining network works, or 1 if it will be quick, or has
  /// nothing to do since the `last` result.
  int first_look(const SharedPair& pair, const Parameters& parameters, const SharedResult& last) const;

  bool is_full_run_pending() const { return rest_.isActive(); }
  void cancel_full_run() { rest_.stop(); }

 signals:
  void full_run_due();

 private:
  PreviewRule rule_;
  uint64_t timed_pair_ = 0;
  double full_ms_ = 0;
  double network_ms_per_pixel_ = 0;  ///< It is 0 until the network has been timed.
  QTimer rest_;
};

}  // namespace vergence
