#include "app/source/video_reader.h"

#include "app/io/image_file.h"
#include "app/source/names.h"

namespace vergence {
namespace {

/// A seek decodes from a key frame, so it is no faster over a short way.
constexpr size_t kFramesWorthASeek = 48;

void open_capture(cv::VideoCapture& capture, const Path& path) {
  std::error_code error;
  check_readable(path);
  // FFmpeg would take a relative name with a colon for an address.
  if (!capture.open(std::filesystem::absolute(path, error), cv::CAP_FFMPEG)) {
    fail_to_read(path, "the video is truncated, damaged or in an unknown format");
  }
}

/// MP4 and AVI list their frames. For the others OpenCV guesses from the duration, so count their packets.
size_t count_video_frames(const cv::VideoCapture& capture, const Path& path) {
  const std::string type = extension_of(path);
  const double stated = capture.get(cv::CAP_PROP_FRAME_COUNT);
  const bool is_listed = type == ".mp4" || type == ".m4v" || type == ".mov" || type == ".avi";
  constexpr double kUnfinishedAviLength = 1 << 30;
  if (is_listed && stated >= 1 && stated < kUnfinishedAviLength) return static_cast<size_t>(stated);
  cv::VideoCapture packets;
  open_capture(packets, path);
  packets.set(cv::CAP_PROP_FORMAT, -1);
  size_t count = 0;
  while (packets.grab()) ++count;
  return count;
}

/// The number that the decoded frame's time stamp stands for, unless it falls between two.
std::optional<size_t> stamped_frame(const cv::VideoCapture& capture, double frames_per_second) {
  constexpr double kRoundingMs = 0.75;
  const double frame_ms = 1000 / frames_per_second;
  const double ms = capture.get(cv::CAP_PROP_POS_MSEC);
  const double number = std::round(ms / frame_ms);
  if (number < 0 || std::abs(ms - number * frame_ms) > kRoundingMs) return {};
  return static_cast<size_t>(number);
}

}  // namespace

VideoReader::VideoReader(Path path) : path_(std::move(path)) {
  rewind();
  size_ = count_video_frames(capture_, path_);
  if (size_ == 0) fail_to_read(path_, "the video has no frames");
  const std::string problem = size_problem(std::lround(capture_.get(cv::CAP_PROP_FRAME_WIDTH)),
                                           std::lround(capture_.get(cv::CAP_PROP_FRAME_HEIGHT)));
  if (!problem.empty()) fail_to_read(path_, problem);
  const double stated = capture_.get(cv::CAP_PROP_FPS);
  frames_per_second_ = stated > 0 && stated <= 1000 ? stated : 25;
}

cv::Mat VideoReader::read(size_t index) {
  const std::scoped_lock lock(mutex_);
  if (held_ != index && index < size_) {
    if (index < next_ || index > next_ + kFramesWorthASeek) jump_towards(index);
    while (next_ <= index) advance();
  }
  cv::Mat frame;
  if (held_ != index || !capture_.retrieve(frame)) {
    fail_to_read(path_, "frame " + std::to_string(index) + " is damaged or missing");
  }
  return frame;
}

void VideoReader::rewind() {
  held_.reset();
  next_ = 0;
  open_capture(capture_, path_);
}

void VideoReader::advance() {
  held_.reset();
  if (capture_.grab()) {
    // The decoder passes over some damaged frames in silence, which must not renumber the later ones.
    const size_t stamped = stamped_frame(capture_, frames_per_second_).value_or(0);
    if (stamped > next_ && is_evenly_timed()) next_ = stamped;
    held_ = next_;
  }
  ++next_;
}

/// Ends at or before the frame. OpenCV seeks by time, so an unevenly timed video is counted from its start.
void VideoReader::jump_towards(size_t index) {
  if (index > kFramesWorthASeek && is_evenly_timed()) {
    for (const size_t target : {index, index - kFramesWorthASeek}) {
      capture_.set(cv::CAP_PROP_POS_FRAMES, static_cast<double>(target));
      held_ = capture_.grab() ? stamped_frame(capture_, frames_per_second_) : std::nullopt;
      // The last frames out of a decoder may have no stamp, which reads as 0.
      if (!held_ || *held_ == 0 || *held_ > index) continue;
      next_ = *held_ + 1;
      return;
    }
    rewind();
  } else if (index < next_) {
    rewind();
  }
}

/// Whether frames from all over the video have the time stamps that their numbers predict.
bool VideoReader::is_evenly_timed() {
  if (is_evenly_timed_) return *is_evenly_timed_;
  cv::VideoCapture probe;
  open_capture(probe, path_);
  bool is_even = !probe.grab() || stamped_frame(probe, frames_per_second_) == 0;
  for (const size_t index : {size_ * 2 / 7, size_ * 3 / 5, size_ - 1}) {
    if (!is_even) break;
    probe.set(cv::CAP_PROP_POS_FRAMES, static_cast<double>(index));
    if (probe.grab()) is_even = stamped_frame(probe, frames_per_second_).has_value();
  }
  // Frames beyond the last one's time mean that the clock runs on over gaps that the count leaves out.
  is_evenly_timed_ = is_even && !probe.grab();
  return *is_evenly_timed_;
}

}  // namespace vergence
