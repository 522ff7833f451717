#include "ui/model/setting_history.h"

#include <utility>

namespace vergence {

void SettingHistory::note_change(const Parameters& parameters, bool is_dragging) {
  if (!std::exchange(is_in_drag_, is_dragging)) {
    left_parameters_ = latest_parameters_;
    left_ = latest_;
  }
  latest_parameters_ = parameters;
}

void SettingHistory::note_result(const SharedResult& result) {
  if (left_ && left_->pair != result->pair) left_.reset();
  previous_ = left_;
  latest_ = result;
  // A setting may have been left before its result arrived.
  const bool is_late = result->parameters == left_parameters_ && result->parameters != latest_parameters_;
  if (is_late) left_ = result;
}

}  // namespace vergence
