#include "app/source/video/packet_watch.h"

#include <algorithm>
#include <utility>

namespace vergence {

PacketWatch::PacketWatch(const AVStream& track) : track_(track) {
  const AVCodecID codec = track.codecpar->codec_id;
  if (codec != AV_CODEC_ID_H264 && codec != AV_CODEC_ID_HEVC) return;
  codec_ = av_owned(avcodec_alloc_context3(nullptr));
  codec_->log_level_offset = AV_LOG_TRACE;
  if (avcodec_parameters_to_context(codec_.get(), track.codecpar) >= 0) parser_.reset(av_parser_init(codec));
  if (parser_) parser_->flags |= PARSER_FLAG_COMPLETE_FRAMES;
}

PacketFacts PacketWatch::inspect(const AVPacket& packet) {
  const bool is_flagged = (packet.flags & AV_PKT_FLAG_CORRUPT) != 0;
  // The demuxer's parser gives out a frame when the next begins, so its flag may come one packet early.
  const bool follows_flag =
      std::exchange(was_flagged_, is_flagged) && av_stream_get_parser(&track_) != nullptr;
  PacketFacts facts{(packet.flags & AV_PKT_FLAG_KEY) != 0, is_flagged || follows_flag};
  if (parser_ && packet.size > 0) {
    uint8_t* frame = nullptr;
    int size = 0;
    av_parser_parse2(parser_.get(), codec_.get(), &frame, &size, packet.data, packet.size, AV_NOPTS_VALUE,
                     AV_NOPTS_VALUE, -1);
    facts.order = parser_->output_picture_number;
  }
  return facts;
}

bool PictureOrder::advance(std::optional<int> order) {
  const std::optional<int> last = std::exchange(last_, order);
  if (!order || !last || *order <= *last) return false;
  const int64_t step = int64_t{*order} - *last;
  least_step_ = std::min(least_step_, step);
  return step == least_step_;
}

}  // namespace vergence
