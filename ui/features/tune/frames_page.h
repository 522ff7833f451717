#pragma once

#include "ui/features/compare/snapshots.h"
#include "ui/features/tune/conditions.h"
#include "ui/features/tune/tool_page.h"

namespace vergence {

class FrameTable;

/// Scores every frame of the input with the present parameters, beside the methods among the snapshots.
class FramesPage : public ToolPage {
  Q_OBJECT

 public:
  FramesPage(Workbench& workbench, Snapshots& snapshots);

  /// Starts scoring, unless the table is up to date or is being filled.
  void start_if_needed();

 private:
  QString disabled_reason() const override;
  DeviceJob::Work prepare() override;
  void forget() override { scored_under_.reset(); }
  Status show_state() override;

  bool is_complete() const;
  QStringList changes_since() const;
  void ask_to_export_table();

  Snapshots& snapshots_;
  std::vector<SharedSnapshot> methods_;
  FrameTable* table_;
  QLabel* note_;
  QPushButton* export_;
  std::optional<Conditions> scored_under_;
  bool truth_has_changed_ = false;
};

}  // namespace vergence
