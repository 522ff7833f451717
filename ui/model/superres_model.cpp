#include "ui/model/superres_model.h"

namespace vergence {

SuperresModel::SuperresModel(InputModel& input, const ParameterModel& model, Matcher& matcher)
    : input_(input), model_(model), matcher_(matcher) {
  connect(&matcher, &Matcher::resolved, this, &SuperresModel::adopt);
  connect(&input, &InputModel::opened, this, [this] {
    camera_ = Camera::Left;
    region_ = {};
    finished_.reset();
    emit edited();
  });
  connect(&input, &InputModel::frame_changed, this, [this] {
    const cv::Size size = input_.frame()->pair->size();
    if (!region_.intersects({0, 0, size.width, size.height})) set_region({});
  });
}

void SuperresModel::set_camera(Camera camera) {
  if (std::exchange(camera_, camera) != camera) emit edited();
}

void SuperresModel::set_region(const QRect& region) {
  if (std::exchange(region_, region) != region) emit edited();
}

SuperresRequest SuperresModel::request() const {
  const OpenFrame& frame = *input_.frame();
  const bool is_right = (camera_ == Camera::Right) != frame.input->options().corrections.swap;
  return {.source = frame.input->source(),
          .camera = is_right ? Camera::Right : Camera::Left,
          .reference = frame.index,
          // Without the others, so that a change to the matching asks for nothing new.
          .parameters = with_values_of({}, model_.parameters(), &Parameter::is_for_superres),
          .region = {region_.x(), region_.y(), region_.width(), region_.height()}};
}

SharedSuperres SuperresModel::finished() const {
  return finished_ && input_.frame() && finished_->request == request() ? finished_ : nullptr;
}

void SuperresModel::solve() {
  const SuperresRequest wanted = request();
  if (finished()) {
    matcher_.cancel_all();
    return paint(wanted, finished_);
  }
  // Playback shows only finished frames, or it would pulse between soft and sharp.
  const bool shows_progress = !input_.playhead().is_playing();
  if (shows_progress && !has_same_reference(wanted, painted_)) paint(wanted, nullptr);
  matcher_.request(wanted, shows_progress);
  if (!model_.is_dragging()) matcher_.cancel_outdated();
}

void SuperresModel::adopt(const SharedSuperres& result) {
  if (finished() || !has_same_reference(result->request, request())) return;
  if (result->is_final) finished_ = result;
  paint(result->request, result);
}

void SuperresModel::paint(const SuperresRequest& request, const SharedSuperres& result) {
  painted_ = request;
  painter_.post_latest([this, frame = input_.frame(), request, result] {
    return [this, picture = presenter_.present(frame, request, result)] {
      shown_ = picture;
      emit shown_changed();
    };
  });
}

}  // namespace vergence
