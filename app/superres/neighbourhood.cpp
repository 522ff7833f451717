#include "app/superres/neighbourhood.h"

#include <fmt/format.h>
#include <cmath>
#include <opencv2/core.hpp>

#include "app/core/image_size.h"
#include "app/stages/transfer.h"
#include "gpu/runtime/limits.h"

namespace vergence {
namespace {

MotionModel motion_model_of(const Parameters& parameters) {
  return static_cast<MotionModel>(parameters.integer(keys::kSuperresMotion));
}

/// The result is empty unless the motion is to come from a file.
Path motion_file_of(const Parameters& parameters) {
  if (!parameters.applies(keys::kSuperresMotionFile)) return {};
  if (parameters.text(keys::kSuperresMotionFile).empty())
    throw Error("The motion is to come from a file, so choose one as superres.motion_file.");
  return parameters.text(keys::kSuperresMotionFile);
}

bool is_really_grey(const HostPicture& picture) {
  return picture.channels == 1 || (cv::norm(picture.plane(0), picture.plane(1), cv::NORM_INF) == 0 &&
                                   cv::norm(picture.plane(0), picture.plane(2), cv::NORM_INF) == 0);
}

std::string frame_text(const SuperresRequest& request, size_t index) {
  const std::vector<Path> files = request.source->describe(index).files;
  std::string number = "frame " + std::to_string(index);
  if (files.empty()) return number;
  const std::string file = in_quotes(request.camera == Camera::Left ? files.front() : files.back());
  return request.source->reads_in_order ? number + " of " + file : file;
}

}  // namespace

bool Neighbourhood::load_given_motion(const SuperresRequest& request) {
  const Path file = motion_file_of(request.parameters);
  std::error_code error;
  const MotionFileState state(file, std::filesystem::last_write_time(file, error), request.source->size());
  if (state == motion_file_) return false;
  given_motion_ = file.empty() ? std::vector<cv::Matx33d>() : read_motion_file(file, request.source->size());
  motion_file_ = state;
  return true;
}

const Neighbourhood::DeviceFrame& Neighbourhood::move_to(const SuperresRequest& request) {
  const size_t count = request.source->size();
  if (request.reference >= count) {
    throw Error(
        fmt::format("There is no frame {}; they are numbered from 0 to {}.", request.reference, count - 1));
  }
  const bool has_new_motion = load_given_motion(request);
  const bool is_same_clip = request.source == request_.source && request.camera == request_.camera;
  if (!is_same_clip) frames_.clear();
  if (!is_same_clip || request.reference != request_.reference || has_new_motion ||
      motion_model_of(request.parameters) != motion_model_of(request_.parameters)) {
    motions_.clear();
    reference_grey_.reset();
    ++version_;
  }
  request_ = request;

  const bool may_grow = request.parameters.is_automatic(keys::kSuperresRadius);
  const size_t radius = may_grow ? kStandardRadius : request.parameters.integer(keys::kSuperresRadius);
  span(radius);
  const size_t kept = may_grow ? kWidestRadius : radius;
  std::erase_if(frames_, [&](const auto& held) {
    return !motions_.contains(held.first) &&
           (held.first + kept < request.reference || held.first > request.reference + kept);
  });
  return frame(request.reference);
}

void Neighbourhood::span(size_t radius) {
  if (!request_.source->is_sequence) radius = 0;
  first_ = request_.reference - std::min(radius, request_.reference);
  last_ = std::min(request_.source->size() - 1, request_.reference + radius);
}

bool Neighbourhood::has_frames_beyond(size_t radius) const {
  return request_.reference > radius || request_.reference + radius + 1 < request_.source->size();
}

const Neighbourhood::DeviceFrame& Neighbourhood::frame(size_t index) {
  if (!frames_.contains(index)) {
    const SharedPair pair = request_.source->read(index);
    const HostPicture& host = request_.camera == Camera::Left ? pair->left : pair->right;
    frames_.emplace(index, DeviceFrame{upload(device_, host.planes, host.channels), host.gain, host.depth,
                                       is_really_grey(host) ? 1 : 3});
  }
  return frames_.at(index);
}

float Neighbourhood::gain_of(size_t index) const {
  return static_cast<float>(frames_.at(index).gain / frames_.at(request_.reference).gain / UINT16_MAX);
}

Image<float> Neighbourhood::values_of(size_t index, cv::Rect part, int channels, float exposure) const {
  return frame_values(device_, frames_.at(index).picture, pixel_area(part), channels, gain_of(index),
                      exposure / 255);
}

GreyFrame Neighbourhood::grey_of(size_t index) const {
  Image<float> values = values_of(index, {{}, frames_.at(index).size()}, 1);
  FlowPyramid pyramid = make_flow_pyramid(device_, values);
  return {std::move(values), std::move(pyramid)};
}

const Motion& Neighbourhood::motion_of(size_t index) {
  if (motions_.contains(index)) return motions_.at(index);
  device_.throw_if_cancelled();
  try {
    frame(index);
  } catch (const OutOfMemory&) {
    throw;
  } catch (const Error& error) {
    return motions_[index] = {.problem = error.what()};
  }
  const cv::Size size = frame(request_.reference).size();
  if (frame(index).size() != size) {
    const std::string problem = fmt::format("The frames must have one size, but {} is {} and {} is {}.",
                                            frame_text(request_, index), size_text(frame(index).size()),
                                            frame_text(request_, request_.reference), size_text(size));
    // A frame that nobody asked for is merely left out.
    const size_t distance = std::max(index, request_.reference) - std::min(index, request_.reference);
    if (request_.parameters.is_automatic(keys::kSuperresRadius) && distance > kStandardRadius)
      return motions_[index] = {.problem = problem};
    throw Error(problem);
  }
  if (!reference_grey_) reference_grey_ = grey_of(request_.reference);
  Motion motion;
  if (given_motion_.empty()) {
    motion = measure_motion(device_, grey_of(index), *reference_grey_, motion_model_of(request_.parameters));
  } else {
    motion.alignments[MotionModel::File] =
        align_by(device_, grey_of(index), *reference_grey_,
                 given_motion_[request_.reference].inv() * given_motion_[index]);
  }
  return motions_[index] = std::move(motion);
}

void Neighbourhood::use(MotionModel model, size_t radius) {
  model_ = model;
  span(radius);
  motions_.try_emplace(request_.reference);
  for (size_t index = first_; index <= last_; ++index) motion_of(index);
}

std::vector<size_t> Neighbourhood::other_frames() const {
  std::vector<size_t> others = usable_frames();
  std::erase(others, request_.reference);
  return others;
}

std::vector<size_t> Neighbourhood::usable_frames() const {
  std::vector<size_t> usable;
  for (size_t index = first_; index <= last_; ++index) {
    if (motions_.at(index).problem.empty()) usable.push_back(index);
  }
  return usable;
}

Findings Neighbourhood::notices() const {
  std::map<std::string, std::vector<size_t>> by_problem;
  for (size_t index = first_; index <= last_; ++index)
    by_problem[motions_.at(index).problem].push_back(index);
  by_problem.erase("");
  Findings notices;
  for (const auto& [problem, frames] : by_problem) {
    std::string sentence = frames.size() == 1 ? "Left out frame" : "Left out frames";
    for (const size_t index : frames)
      sentence += (index == frames.front() ? " " : ", ") + std::to_string(index);
    notices.push_back({"frames_left_out", sentence.append(". ").append(problem)});
  }
  return notices;
}

Image<float> Neighbourhood::reference_values(cv::Rect area) const {
  return values_of(request_.reference, area, frames_.at(request_.reference).channels);
}

std::vector<Observation> Neighbourhood::observe(cv::Rect area) const {
  const DeviceFrame& reference = frames_.at(request_.reference);
  const Alignment in_place;
  std::vector<Observation> observations;
  for (const size_t index : usable_frames()) {
    device_.throw_if_cancelled();
    const Alignment& alignment =
        index == request_.reference ? in_place : motions_.at(index).alignments.at(model_);
    const int margin = cvCeil(std::fmin(alignment.reach, kMaxSide));
    const cv::Rect part = (area - cv::Point(margin, margin) + cv::Size(2 * margin, 2 * margin)) &
                          cv::Rect({}, reference.size());
    observations.push_back({values_of(index, part, reference.channels, alignment.exposure),
                            frame_positions(device_, alignment.warp, pixel_area(part), area.x, area.y)});
  }
  return observations;
}

std::vector<float> Neighbourhood::cell_mismatch() const {
  std::vector<float> sums;
  for (const size_t index : other_frames()) {
    const std::vector<float>& cells = motions_.at(index).alignments.at(model_).mismatch;
    sums.resize(cells.size());
    for (size_t k = 0; k < cells.size(); ++k) sums[k] += std::fmax(cells[k], 0.0F);
  }
  return sums;
}

Image<float> Neighbourhood::reference_mosaic(const Mosaic& mosaic) const {
  const size_t index = request_.reference;
  return observe_mosaic(device_, frames_.at(index).picture, {}, mosaic, gain_of(index), 0).pixels;
}

std::vector<Observation> Neighbourhood::observe_others(const Mosaic& mosaic) const {
  std::vector<Observation> observations;
  for (const size_t index : other_frames()) {
    const Alignment& alignment = motions_.at(index).alignments.at(model_);
    observations.push_back(observe_mosaic(device_, frames_.at(index).picture, alignment.warp, mosaic,
                                          gain_of(index), alignment.exposure / 255));
  }
  return observations;
}

}  // namespace vergence
