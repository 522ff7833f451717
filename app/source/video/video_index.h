#pragma once

#include "app/source/time_stamps.h"
#include "app/source/video/video_file.h"

namespace vergence {

/// A packet at which decoding can start.
struct KeyFrame {
  int64_t frame;
  size_t packet;       ///< Its place in the order of decoding.
  int64_t time_stamp;  ///< It is in the stream's units, and may be AV_NOPTS_VALUE.
  int64_t position;    ///< The position and the size, in bytes, identify it after a seek.
  int size;
};

/// A video's frames, found by reading all its packets, because the counts that containers state are often
/// wrong.
struct VideoIndex {
  Times times;                           ///< They say when each frame is shown, in seconds.
  long double first_decoding_time = 0;   ///< Reordering makes it earlier than the first frame's time.
  std::vector<int64_t> frame_of_packet;  ///< It is −1 for a packet that shows nothing, as in a trimmed clip.
  std::vector<KeyFrame> key_frames;      ///< There is at least one, if there is any frame.
  bool is_cut_short = false;             ///< The file ends before its video does.
  /// For each frame, whether it is lost or damaged, or built on such a frame.
  std::vector<bool> is_damaged;
  bool has_time_stamps = false;  ///< A raw stream has none, and its times only follow from an assumed rate.

  /// The decoder reorders the frames, and the container does not say how, as with H.264 in AVI. The numbers
  /// above are then in the order of decoding.
  bool hides_order = false;

  /// Returns the last key frame from which decoding reaches this frame and knows its number.
  const KeyFrame& start_for(int64_t frame) const;
  bool is_key_frame(int64_t frame) const;
  /// Marks the frame of this packet as damaged, and all that may be built on it.
  void mark_damaged(size_t packet);
};

/// Reads the file from its start to its end, and decodes nothing. Frames that were lost keep their numbers.
VideoIndex index_video(VideoFile& file);

}  // namespace vergence
