#include "ui/model/renderer.h"

namespace vergence {

void Renderer::request(const SharedFrame& frame, const SharedResult& result, const ViewSettings& settings,
                       const SharedResult& previous) {
  job_.start([this, frame, result, settings, previous](const LatestJob::Ticket&) {
    ViewSettings steady = settings;
    if (frame->input->source()->is_sequence && frame->input->size() > 1 && !settings.style.locked_range)
      steady.style.locked_range = steady_colors(*frame, *result);
    return [this, frame, presentation = presenter_.present(result, steady, frame->truth, previous)] {
      emit rendered(frame, presentation);
    };
  });
}

ValueRange Renderer::steady_colors(const OpenFrame& frame, const MatchResult& result) {
  const DisparityRange searched = result.range;
  if (steady_.input.lock() == frame.input && steady_.searched == searched) return steady_.colors;
  // With room for what comes nearer, or lies farther, in other frames.
  const ValueRange first = automatic_range(result.disparity);
  const float room = std::ceil((first.high - first.low) / 2);
  const float low = std::max(first.low - room, static_cast<float>(searched.min));
  const float high = std::min(first.high + room, static_cast<float>(searched.max()));
  steady_ = {frame.input, searched, {low, std::max(high, low + 1)}};
  return steady_.colors;
}

}  // namespace vergence
