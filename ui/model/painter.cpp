#include "ui/model/painter.h"

namespace vergence {

void Painter::request(const SharedFrame& frame, const SharedResult& result, const ViewSettings& settings,
                      const SharedResult& previous) {
  worker_.post_latest([this, frame, result, settings, previous] {
    ViewSettings steady = settings;
    if (frame->input->source()->is_sequence && frame->input->size() > 1 && !settings.style.locked_range)
      steady.style.locked_range = steady_colors(*frame, *result);
    return [this, frame, presentation = presenter_.present(result, steady, frame->truth, previous)] {
      emit painted(frame, presentation);
    };
  });
}

ValueRange Painter::steady_colors(const OpenFrame& frame, const MatchResult& result) {
  if (steady_.input.lock() != frame.input || steady_.searched != result.parameters.range())
    steady_ = {frame.input, result.parameters.range(), automatic_range(result.disparity)};
  return steady_.colors;
}

}  // namespace vergence
