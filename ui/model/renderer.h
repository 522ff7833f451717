#pragma once

#include "ui/model/opening.h"
#include "ui/model/presentation.h"
#include "ui/work/latest_job.h"

namespace vergence {

/// Scores and renders results on a thread of its own. The latest request wins.
class Renderer : public QObject {
  Q_OBJECT

 public:
  void request(const SharedFrame& frame, const SharedResult& result, const ViewSettings& settings,
               const SharedResult& previous);

  const Worker& worker() const { return job_.worker(); }

 signals:
  void rendered(const vergence::SharedFrame& frame, const vergence::SharedPresentation& presentation);

 private:
  /// A sequence keeps the colours of its first result, until other disparities are searched.
  struct SteadyColors {
    std::weak_ptr<const Input> input;
    DisparityRange searched;
    ValueRange colors;
  };

  ValueRange steady_colors(const OpenFrame& frame, const MatchResult& result);

  // Only the job's thread uses these two.
  SteadyColors steady_;
  Presenter presenter_;
  LatestJob job_;
};

}  // namespace vergence
