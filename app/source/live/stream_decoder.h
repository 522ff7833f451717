#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "app/source/live/stream_clock.h"
#include "app/source/video/packet_watch.h"

namespace vergence {

/// Decodes the video track of one connection, and tells sound pictures from those that are damaged or that
/// are built on a damaged or a lost one.
class StreamDecoder {
 public:
  using Listener = std::function<void(const LivePicture&)>;

  /// `name` is for messages. Throws Error if there is no decoder.
  StreamDecoder(std::string name, const AVInputFormat& format, const AVStream& track, StreamClock& clock,
                Listener listener);

  void decode(AVPacket& packet);
  /// Gives up the pictures that are still held back.
  void finish();

 private:
  struct Sent {
    PacketFacts facts{};
    std::optional<double> stamp{};
    double arrival = 0;
  };

  void receive_frames();
  void pass_on(const Sent& sent, const AVFrame* frame);

  std::string name_;
  double tick_;  ///< It is 0 if the format has no time stamps.
  StreamClock& clock_;
  Listener listener_;
  PacketWatch watch_;
  AvOwned<AVCodecContext> decoder_;
  AvOwned<AVFrame> frame_ = av_owned(av_frame_alloc());
  PixelConverter converter_;
  std::map<int64_t, Sent> sent_;  ///< By the label that a packet hands on to its frame.
  int64_t next_label_ = 0;
  PictureOrder order_;
  bool is_input_sound_ = true;
  bool is_output_sound_;
};

}  // namespace vergence
