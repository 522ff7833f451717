#include "app/source/live/stream_decoder.h"

#include <chrono>
#include <string_view>
#include <utility>

namespace vergence {
namespace {

/// For other formats FFmpeg makes stamps up, by counting the pictures.
bool carries_time_stamps(const AVInputFormat& format) {
  const std::string_view name = format.name;
  return (format.flags & AVFMT_NOTIMESTAMPS) == 0 && !name.ends_with("pipe") && !name.ends_with("jpeg");
}

}  // namespace

StreamDecoder::StreamDecoder(std::string name, const AVInputFormat& format, const AVStream& track,
                             StreamClock& clock, Listener listener)
    : name_(std::move(name)),
      tick_(carries_time_stamps(format) ? av_q2d(track.time_base) : 0),
      clock_(clock),
      listener_(std::move(listener)),
      watch_(track),
      // Each thread that took whole frames would hold one back.
      decoder_(open_decoder(name_, *track.codecpar, FF_THREAD_SLICE)),
      // Only H.264's decoder waits by itself until it has a whole picture.
      is_output_sound_(track.codecpar->codec_id == AV_CODEC_ID_H264) {
  clock_.restart();
}

void StreamDecoder::decode(AVPacket& packet) {
  constexpr int64_t kMostHeldBack = 64;
  Sent sent{
      .facts = watch_.inspect(packet),
      .arrival = std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count()};
  if (tick_ > 0 && packet.pts != AV_NOPTS_VALUE) sent.stamp = tick_ * static_cast<double>(packet.pts);
  is_input_sound_ = !sent.facts.is_damaged && (is_input_sound_ || sent.facts.is_key);
  sent.facts.is_damaged = !is_input_sound_;
  packet.pts = next_label_++;
  packet.dts = AV_NOPTS_VALUE;
  sent_.erase(packet.pts - kMostHeldBack);
  // A driver gives an empty packet for a broken picture, and a decoder would take that for the end.
  if (packet.size > 0 && avcodec_send_packet(decoder_.get(), &packet) >= 0) {
    sent_[packet.pts] = sent;
  } else {
    is_input_sound_ = false;
    // Where frames are reordered, the gap in their stamps tells of this one.
    if (decoder_->has_b_frames == 0) pass_on(sent, nullptr);
  }
  receive_frames();
}

void StreamDecoder::finish() {
  avcodec_send_packet(decoder_.get(), nullptr);
  receive_frames();
}

void StreamDecoder::receive_frames() {
  while (avcodec_receive_frame(decoder_.get(), frame_.get()) >= 0) {
    if (const auto sent = sent_.extract(frame_->pts)) pass_on(sent.mapped(), frame_.get());
  }
}

void StreamDecoder::pass_on(const Sent& sent, const AVFrame* frame) {
  LivePicture picture{{}, clock_.place(sent.stamp, sent.arrival)};
  // A camera may leave pictures out before it encodes them, which harms none of the others.
  const bool is_next = order_.advance(sent.facts.order);
  if (picture.time.follows_gap && !is_next) is_output_sound_ = false;
  if (frame == nullptr || sent.facts.is_damaged || is_damaged(*frame)) {
    is_output_sound_ = false;
  } else if (sent.facts.is_key && frame->pict_type <= AV_PICTURE_TYPE_I) {
    is_output_sound_ = true;
  }
  if (frame != nullptr && is_output_sound_) picture.image = converter_.image_of(name_, *frame);
  listener_(picture);
}

}  // namespace vergence
