#pragma once

#include <mutex>
#include <optional>

#include "app/source/frame_list.h"
#include "app/source/video/video_index.h"

namespace vergence {

/// Gives a video's frames by their number, and holds only a few at a time. Any thread may use it.
class VideoReader {
 public:
  /// Throws Error if the file is not a video that can be decoded, or has no frames.
  explicit VideoReader(Path path, int track = 0);

  const Path& path() const { return path_; }
  const VideoIndex& index() const { return index_; }
  size_t size() const { return index_.times.size(); }
  int track_count() const { return track_count_; }
  double frames_per_second() const { return frames_per_second_; }
  const std::string& container() const { return container_; }
  /// When the frame is shown, in seconds, if the file says so.
  std::optional<double> time_of(size_t number) const;
  /// How the file's stereo tag, or else its first frame's, says that the upright frames hold two views.
  /// Throws Error for a packing that cannot be read.
  std::optional<Packing> tagged_packing();

  /// Returns the frame upright, as grey or BGR, in 8 or 16 bits. Throws Error if it is damaged or missing,
  /// or built on such a frame.
  cv::Mat read(size_t number);

 private:
  static constexpr int64_t kPastTheEnd = INT64_MAX;

  void decode_up_to(int64_t wanted);
  void start_at(const KeyFrame& key);
  bool seek_to(const KeyFrame& key);
  void send_packet();
  void decode_next();
  void note_damage(int64_t label);

  Path path_;
  int track_;
  std::mutex mutex_;
  std::optional<VideoFile> file_;  ///< It is empty only after opening it again has failed.
  VideoIndex index_;
  int track_count_;
  double frames_per_second_;
  std::string container_;
  Orientation orientation_;
  std::optional<AVStereo3D> stereo_tag_;

  AvOwned<AVCodecContext> decoder_;
  AvOwned<AVPacket> packet_ = av_owned(av_packet_alloc());
  AvOwned<AVFrame> frame_ = av_owned(av_frame_alloc());
  PixelConverter converter_;
  size_t next_packet_ = 0;         ///< The place of `packet_`, which the decoder gets next.
  int64_t decoded_ = kPastTheEnd;  ///< The number of `frame_`.
  int64_t first_frame_ = 0;        ///< The number of the key frame at which decoding started.
  int64_t highest_label_ = -1;     ///< The highest number that a frame has carried since the last seek.
};

}  // namespace vergence
