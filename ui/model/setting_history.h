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

  /// The result of the setting before the latest one, or null if there was none on this pair.
  const SharedResult& previous() const { return previous_; }

 private:
  Parameters latest_parameters_;
  Parameters earlier_parameters_;  ///< The parameters of the setting that the user last moved away from.
  SharedResult latest_;
  SharedResult earlier_;
  SharedResult previous_;
  bool is_in_drag_ = false;
};

}  // namespace vergence
