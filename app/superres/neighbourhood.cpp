#include "app/superres/neighbourhood.h"

#include <fmt/format.h>
#include <opencv2/imgproc.hpp>

#include "app/io/image_file.h"
#include "app/stages/transfer.h"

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

/// One channel of a rectangle, or its luma for a channel of −1, with `gain` as 1.
cv::Mat1f values_of(const HostPicture& picture, cv::Rect area, int channel, double gain) {
  cv::Mat1f values;
  if (channel < 0 && !is_really_grey(picture)) {
    return 0.299 * values_of(picture, area, 0, gain) + 0.587 * values_of(picture, area, 1, gain) +
           0.114 * values_of(picture, area, 2, gain);
  }
  picture.plane(std::max(channel, 0) % picture.channels)(area).convertTo(values, CV_32F,
                                                                         picture.gain / gain / UINT16_MAX);
  return values;
}

cv::Mat1b grey_for_motion(const HostPicture& picture, double gain) {
  cv::Mat1b grey;
  values_of(picture, {{}, picture.size()}, -1, gain).convertTo(grey, CV_8U, UINT8_MAX);
  return grey;
}

/// The pixels whose positions lie in `area`.
cv::Rect part_that_shows(const cv::Mat2f& positions, cv::Rect area) {
  cv::Mat1b inside;
  cv::inRange(positions, cv::Scalar(area.x - 1, area.y - 1), cv::Scalar(area.br().x, area.br().y), inside);
  return cv::boundingRect(inside);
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

const HostPicture& Neighbourhood::move_to(const SuperresRequest& request) {
  const size_t count = request.source->size();
  if (request.reference >= count) {
    throw Error(
        fmt::format("There is no frame {}; they are numbered from 0 to {}.", request.reference, count - 1));
  }
  const bool has_new_motion = load_given_motion(request);
  const bool is_same_clip = request.source == request_.source && request.camera == request_.camera;
  if (!is_same_clip) pictures_.clear();
  if (!is_same_clip || request.reference != request_.reference || has_new_motion ||
      motion_model_of(request.parameters) != motion_model_of(request_.parameters)) {
    motions_.clear();
    ++version_;
  }
  request_ = request;

  const size_t radius = request.source->is_sequence ? request.parameters.integer(keys::kSuperresRadius) : 0;
  const size_t first = request.reference - std::min(radius, request.reference);
  const size_t last = std::min(count - 1, request.reference + radius);
  if (first != first_ || last != last_) ++version_;
  first_ = first;
  last_ = last;
  std::erase_if(pictures_, [&](const auto& held) {
    return !motions_.contains(held.first) && (held.first < first || held.first > last);
  });

  const HostPicture& reference = picture(request.reference);
  channels_ = is_really_grey(reference) ? 1 : 3;
  return reference;
}

const HostPicture& Neighbourhood::picture(size_t index) {
  if (!pictures_.contains(index)) {
    const SharedPair pair = request_.source->read(index);
    pictures_[index] = request_.camera == Camera::Left ? pair->left : pair->right;
  }
  return pictures_[index];
}

void Neighbourhood::read_others(Device& device) {
  const cv::Size size = picture(request_.reference).size();
  for (size_t index = first_; index <= last_; ++index) {
    device.throw_if_cancelled();
    if (motions_.contains(index) && !pictures_.contains(index)) continue;
    try {
      if (picture(index).size() == size) continue;
    } catch (const Error& error) {
      motions_[index] = {.problem = error.what()};
      continue;
    }
    throw Error(fmt::format("The frames must have one size, but {} is {} and {} is {}.",
                            frame_text(request_, index), size_text(picture(index).size()),
                            frame_text(request_, request_.reference), size_text(size)));
  }
}

void Neighbourhood::align(Device& device) {
  read_others(device);
  std::vector<size_t> missing;
  for (size_t index = first_; index <= last_; ++index) {
    if (!motions_.contains(index)) missing.push_back(index);
  }
  if (missing.empty()) return;

  const HostPicture& reference = pictures_.at(request_.reference);
  const cv::Mat1b grey = grey_for_motion(reference, reference.gain);
  const auto motion_of = [&](size_t index) -> Motion {
    if (index == request_.reference) return {positions_under(cv::Matx33d::eye(), grey.size())};
    if (!given_motion_.empty())
      return {positions_under(given_motion_[request_.reference].inv() * given_motion_[index], grey.size())};
    return measure_motion(grey_for_motion(pictures_.at(index), reference.gain), grey,
                          motion_model_of(request_.parameters));
  };
  std::mutex mutex;
  device.parallel_for(static_cast<int>(missing.size()), [&](int begin, int end) {
    for (int k = begin; k < end; ++k) {
      Motion motion = motion_of(missing[k]);
      const std::scoped_lock lock(mutex);
      motions_[missing[k]] = std::move(motion);
    }
  });
}

std::vector<size_t> Neighbourhood::usable_frames() const {
  std::vector<size_t> usable;
  for (size_t index = first_; index <= last_; ++index) {
    if (motions_.at(index).problem.empty()) usable.push_back(index);
  }
  return usable;
}

std::vector<std::string> Neighbourhood::notices() const {
  std::map<std::string, std::vector<size_t>> by_problem;
  for (size_t index = first_; index <= last_; ++index)
    by_problem[motions_.at(index).problem].push_back(index);
  by_problem.erase("");
  std::vector<std::string> sentences;
  for (const auto& [problem, frames] : by_problem) {
    std::string& sentence = sentences.emplace_back(frames.size() == 1 ? "Left out frame" : "Left out frames");
    for (const size_t index : frames)
      sentence += (index == frames.front() ? " " : ", ") + std::to_string(index);
    sentence += ". " + problem;
  }
  return sentences;
}

Image<float> Neighbourhood::upload_part(Device& device, const HostPicture& picture, cv::Rect area) const {
  cv::Mat1f planes;
  for (int channel = 0; channel < channels_; ++channel)
    planes.push_back(
        values_of(picture, area, channels_ == 1 ? -1 : channel, pictures_.at(request_.reference).gain));
  return upload(device, planes, channels_);
}

Image<float> Neighbourhood::upload_reference(Device& device, cv::Rect area) const {
  return upload_part(device, pictures_.at(request_.reference), area);
}

std::vector<Observation> Neighbourhood::observe(Device& device, cv::Rect area) const {
  std::vector<Observation> observations;
  for (const size_t index : usable_frames()) {
    device.throw_if_cancelled();
    const cv::Mat2f& positions = motions_.at(index).positions;
    const cv::Rect part = part_that_shows(positions, area);
    if (part.empty()) continue;
    std::vector<cv::Mat> coordinates;
    cv::split(positions(part) - cv::Scalar(area.x, area.y), coordinates);
    cv::Mat1f planes;
    cv::vconcat(coordinates, planes);
    observations.push_back({upload_part(device, pictures_.at(index), part), upload(device, planes, 2)});
  }
  return observations;
}

}  // namespace vergence
