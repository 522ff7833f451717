#pragma once

#include "app/pipeline/pipeline.h"

namespace vergence {

/// Keeps the result of the last setting, for the scores to be compared with. One drag is one setting.
class SettingHistory {
 public:
  explicit SettingHistory(Parameters parameters) : latest_parameters_(std::move(parameters)) {}

  void note_change(const Parameters& parameters, bool is_dragging);
  void note_drag_end() { is_in_drag_ = false; }
  void note_result(const SharedResult& result);

  /// What came before the latest result's setting; null if that was nothing, or another pair.
  const SharedResult& previous() const { return previous_; }

 private:
  Parameters latest_parameters_;
  Parameters left_parameters_;  ///< Those of the setting that the user last left.
  SharedResult latest_;
  SharedResult left_;
  SharedResult previous_;
  bool is_in_drag_ = false;
};

}  // namespace vergence
