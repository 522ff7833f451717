#include "app/source/video_writer.h"

#include <array>
#include <fstream>
#include <opencv2/imgproc.hpp>

#include "app/source/video_reader.h"
#include "gpu/runtime/error.h"

namespace vergence {
namespace {

/// An AVI that is cut short still plays, but the lengths of its chunks, which are written last, do not add
/// up.
bool has_whole_chunks(const Path& avi) {
  std::ifstream file(avi, std::ios::binary);
  std::array<uint32_t, 2> tag_and_length{};
  std::streamoff end = 0;
  while (file.seekg(end).read(reinterpret_cast<char*>(tag_and_length.data()), sizeof tag_and_length))
    end += std::streamoff{tag_and_length[1]} + 8;
  file.clear();
  return file.seekg(0, std::ios::end).tellg() == end;
}

}  // namespace

struct VideoWriter::State {
  Path path;
  Path target;
  Path temporary;
  double frames_per_second = 0;
  cv::VideoWriter encoder;
  cv::Size size;
  size_t frames = 0;

  /// The encoders halve the colours' resolution, and OpenCV would cut an odd row or column off.
  cv::Size even_size() const { return {size.width + size.width % 2, size.height + size.height % 2}; }

  bool start(const char* codec) {
    const int code = cv::VideoWriter::fourcc(codec[0], codec[1], codec[2], codec[3]);
    return encoder.open(temporary, cv::CAP_FFMPEG, code, frames_per_second, even_size());
  }

  /// OpenCV reports no failed writes, so see whether the last frame arrived.
  bool is_complete() const {
    if (extension_of(path) == ".avi" && !has_whole_chunks(temporary)) return false;
    try {
      VideoReader written(temporary);
      return written.size() == frames && !written.read(frames - 1).empty();
    } catch (const Error&) {
      return false;
    }
  }
};

VideoWriter::VideoWriter(const Path& path, double frames_per_second) : state_(std::make_unique<State>()) {
  const std::string type = extension_of(path);
  if (type != ".mp4" && type != ".avi") fail_to_write(path, "a video's name must end in .mp4 or .avi");
  const bool is_playable = frames_per_second >= 0.01 && frames_per_second <= 1000;
  if (!is_playable) fail_to_write(path, "the frame rate must be between 0.01 and 1000");
  check_outputs({path});
  state_->path = path;
  state_->target = with_links_followed(path);
  // FFmpeg picks the container by the extension.
  state_->temporary = temporary_beside(state_->target).concat(type);
  state_->frames_per_second = frames_per_second;
}

VideoWriter::~VideoWriter() {
  state_->encoder.release();
  std::error_code ignored;
  std::filesystem::remove(state_->temporary, ignored);
}

void VideoWriter::add(const cv::Mat3b& frame) {
  State& state = *state_;
  if (frame.empty()) fail_to_write(state.path, "a frame has no pixels");
  if (state.frames == 0) {
    state.size = frame.size();
    // Browsers play only H.264, but not every FFmpeg can write it.
    const bool started =
        extension_of(state.path) == ".avi" ? state.start("MJPG") : state.start("avc1") || state.start("mp4v");
    if (!started)
      fail_to_write(state.path, "no encoder takes this size and frame rate; export images instead");
  }
  cv::Mat scaled;
  cv::resize(frame, scaled, state.size, 0, 0, cv::INTER_AREA);
  cv::Mat padded;
  cv::copyMakeBorder(scaled, padded, 0, state.size.height % 2, 0, state.size.width % 2, cv::BORDER_REPLICATE);
  state.encoder.write(padded);
  ++state.frames;
}

void VideoWriter::commit() {
  State& state = *state_;
  if (state.frames == 0) fail_to_write(state.path, "there are no frames");
  state.encoder.release();
  if (!state.is_complete())
    fail_to_write(state.path, "the video came out incomplete; see if the disk is full");
  std::error_code error;
  std::filesystem::rename(state.temporary, state.target, error);
  if (error) fail_to_write(state.path, error);
}

}  // namespace vergence
