#pragma once

#include "ui/features/tune/tool_page.h"
#include "ui/features/tune/tune_report.h"

namespace vergence {

class TuneOptions;

class AutoTunePage : public ToolPage {
  Q_OBJECT

 public:
  explicit AutoTunePage(Workbench& workbench);

  /// The state of the search, which is empty until the first trial has ended.
  const std::optional<TuneProgress>& progress() const { return progress_; }

 private:
  QString disabled_reason() const override;
  DeviceJob::Work prepare() override;
  void interrupt() override { job().stop(); }
  void forget() override;
  Status show_state() override;

  void take(const TuneProgress& progress);
  void apply_if_due();

  QLabel* introduction_;
  QLabel* proxy_note_;
  TuneReport* report_;
  TuneOptions* options_;
  std::optional<TuneProgress> progress_;
  std::optional<Parameters> unapplied_;
  QStringList left_out_;  ///< A sentence for each frame that could not be read.
};

}  // namespace vergence
