#pragma once

#include <QWidget>

#include "app/tune/tuner.h"
#include "ui/features/tune/score_kinds.h"

class QLabel;

namespace vergence {

class LinePlot;

/// How a search is going, or how it went.
struct TuneProgress {
  Parameters start;
  const ScoreKind* kind;
  double budget_seconds;
  TuneState state;
  bool is_final = false;

  bool has_improved() const { return state.best != start; }
  bool is_worse_when_held_out() const;
};

/// Shows the best score against time, the scores before and after, and the parameters that changed.
class TuneReport : public QWidget {
  Q_OBJECT

 public:
  TuneReport();

  void show_progress(const TuneProgress& progress);

 private:
  LinePlot* plot_;
  QLabel* table_;
  QLabel* verdict_;
};

}  // namespace vergence
