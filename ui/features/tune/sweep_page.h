#pragma once

#include "app/tune/sweep.h"
#include "ui/features/tune/conditions.h"
#include "ui/features/tune/score_kinds.h"
#include "ui/features/tune/tool_page.h"

class QComboBox;

namespace vergence {

class AxisForm;
class SweepPlot;

class SweepPage : public ToolPage {
  Q_OBJECT

 public:
  explicit SweepPage(Workbench& workbench);

  /// Sweeps the parameter alone, or against the one that is on the first axis.
  void sweep(const Parameter& parameter, bool as_second);
  const Parameter* first_parameter() const;

 private:
  DeviceJob::Work prepare() override;
  void forget() override { sweep_.reset(); }
  Status show_state() override;

  void update_forms();
  const ScoreKind& kind() const;
  QString legend() const;
  QStringList changes_since() const;

  AxisForm* first_;
  AxisForm* second_;
  QComboBox* score_;
  SweepPlot* plot_;
  QLabel* legend_;
  QLabel* proxy_note_;
  bool is_map_ = false;
  std::shared_ptr<Sweep> sweep_;
  Conditions swept_under_;
  std::string usual_score_{kProxyScore};
};

}  // namespace vergence
