#pragma once

#include <optional>
#include <vector>

#include "app/io/orientation.h"
#include "app/source/video/ffmpeg.h"

namespace vergence {

/// The packets of one video track, in the order in which they are decoded. It opens no other file or address.
class VideoFile {
 public:
  /// `track` counts the file's video tracks of the largest size. Throws Error if the file holds no video.
  VideoFile(const Path& path, int track);

  const AVInputFormat& format() const { return *container_->iformat; }
  const AVStream& stream() const { return *stream_; }
  int track_count() const { return track_count_; }
  /// Whether the container promises more than the file holds.
  bool is_cut_short() const { return is_cut_short_; }
  double frames_per_second() const;
  Orientation orientation() const;
  /// What the container says of two views in a frame, as Matroska's StereoMode does.
  std::optional<AVStereo3D> stereo_tag() const;

  /// Returns false at the end of the file.
  bool read(AVPacket& packet);

  /// Tries to go to the packet with this time stamp and position in bytes, or to a place shortly before it.
  bool seek(int64_t time_stamp, int64_t position);

 private:
  AvOwned<AVIOContext> file_;
  AvOwned<AVFormatContext> container_;
  AVStream* stream_ = nullptr;
  int track_count_ = 0;
  bool is_cut_short_ = false;
};

/// Tells whether FFmpeg takes the file's content for a container, and not for a still image or for text.
bool has_video_content(const Path& path);

}  // namespace vergence
