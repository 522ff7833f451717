#pragma once

#include "ui/model/opening.h"
#include "ui/model/presentation.h"
#include "ui/model/worker.h"

namespace vergence {

/// Scores and renders results on a thread of its own. The latest request wins.
class Painter : public QObject {
  Q_OBJECT

 public:
  ~Painter() override { worker_.drop_waiting(); }

  void request(const SharedFrame& frame, const SharedResult& result, const ViewSettings& settings,
               const SharedResult& previous);

  const Worker& worker() const { return worker_; }

 signals:
  void painted(const vergence::SharedFrame& frame, const vergence::SharedPresentation& presentation);

 private:
  /// A sequence keeps the colours of its first result, until other disparities are searched.
  struct SteadyColors {
    std::weak_ptr<const Input> input;
    DisparityRange searched;
    ValueRange colors;
  };

  ValueRange steady_colors(const OpenFrame& frame, const MatchResult& result);

  SteadyColors steady_;  // On the worker's thread only.
  Presenter presenter_;  // Likewise.
  Worker worker_;
};

}  // namespace vergence
