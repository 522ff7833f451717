// What can be told of damage without decoding, for files and streams alike.
#pragma once

#include <climits>
#include <cstdint>
#include <optional>

#include "app/source/video/ffmpeg.h"

namespace vergence {

struct PacketFacts {
  bool is_key = false;
  bool is_damaged = false;
  std::optional<int> order{};  ///< The picture order count of H.264 and HEVC.
};

/// Looks at each packet of a track in turn.
class PacketWatch {
 public:
  explicit PacketWatch(const AVStream& track);

  PacketFacts inspect(const AVPacket& packet);

 private:
  const AVStream& track_;
  AvOwned<AVCodecContext> codec_;
  AvOwned<AVCodecParserContext> parser_;
  bool was_flagged_ = false;
};

/// Follows the picture order counts of frames in the order in which they are shown.
class PictureOrder {
 public:
  /// Returns whether the encoder is known to have made no frame between the last one and this.
  bool advance(std::optional<int> order);

 private:
  std::optional<int> last_;
  int64_t least_step_ = INT_MAX;
};

}  // namespace vergence
