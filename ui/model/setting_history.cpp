#include "ui/model/setting_history.h"

#include <utility>

namespace vergence {

void SettingHistory::note_change(const Parameters& parameters, bool is_dragging) {
  if (!std::exchange(is_in_drag_, is_dragging)) {
    earlier_parameters_ = latest_parameters_;
    earlier_ = latest_;
  }
  latest_parameters_ = parameters;
}

void SettingHistory::note_result(const SharedResult& result) {
  if (earlier_ && earlier_->pair != result->pair) earlier_.reset();
  previous_ = earlier_;
  latest_ = result;
  // A setting may have been left before its result arrived.
  const bool is_late = result->parameters == earlier_parameters_ && result->parameters != latest_parameters_;
  if (is_late) earlier_ = result;
}

}  // namespace vergence
