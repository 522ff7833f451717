#include "app/source/video/video_index.h"

#include <algorithm>

namespace vergence {
namespace {

/// The time stamps of a packet that shows a frame.
struct PacketTimes {
  size_t packet;
  int64_t presentation;
  int64_t decoding;
};

bool shows_frame(const AVPacket& packet, AVCodecID codec) {
  constexpr int kVp8ShowFrame = 0x10;
  return (packet.flags & AV_PKT_FLAG_DISCARD) == 0 &&
         (codec != AV_CODEC_ID_VP8 || (packet.data[0] & kVp8ShowFrame) != 0);
}

/// Transport streams may be joined end to end, and their clock then starts again.
void make_clock_run_on(std::vector<PacketTimes>& frames, int64_t interval) {
  int64_t offset = 0;
  int64_t last = AV_NOPTS_VALUE;
  for (PacketTimes& frame : frames) {
    if (frame.decoding == AV_NOPTS_VALUE) continue;
    if (frame.decoding + offset < last) offset = last + interval - frame.decoding;
    last = frame.decoding += offset;
    if (frame.presentation != AV_NOPTS_VALUE) frame.presentation += offset;
  }
}

/// Fills in all of the index that does not depend on the frames' order.
std::vector<PacketTimes> scan_packets(VideoFile& file, VideoIndex& index) {
  std::vector<PacketTimes> frames;
  const AvOwned<AVPacket> packet = av_owned(av_packet_alloc());
  for (size_t place = 0; file.read(*packet); ++place) {
    index.frame_of_packet.push_back(-1);
    index.is_cut_short = (packet->flags & AV_PKT_FLAG_CORRUPT) != 0;
    if ((packet->flags & AV_PKT_FLAG_KEY) != 0) {
      index.key_frames.push_back(
          {-1, place, packet->pts != AV_NOPTS_VALUE ? packet->pts : packet->dts, packet->pos, packet->size});
    }
    if (shows_frame(*packet, file.stream().codecpar->codec_id))
      frames.push_back({place, packet->pts, packet->dts});
  }
  if (index.key_frames.empty()) index.key_frames.push_back({-1, 0, AV_NOPTS_VALUE, -1, 0});
  return frames;
}

}  // namespace

const KeyFrame& VideoIndex::start_for(int64_t frame) const {
  // Where the order is hidden, a key frame's number is known only from the frames that come out before it. So
  // decoding starts a key frame earlier, and no codec moves a frame by more than 16 places.
  const int64_t latest = hides_order ? frame - 16 : frame;
  const ptrdiff_t after =
      std::ranges::upper_bound(key_frames, latest, {}, &KeyFrame::frame) - key_frames.begin();
  return key_frames[std::max<ptrdiff_t>(after - (hides_order ? 2 : 1), 0)];
}

bool VideoIndex::is_key_frame(int64_t frame) const {
  return std::ranges::binary_search(key_frames, frame, {}, &KeyFrame::frame);
}

VideoIndex index_video(VideoFile& file) {
  VideoIndex index;
  std::vector<PacketTimes> frames = scan_packets(file, index);
  const long double tick = av_q2d(file.stream().time_base);
  const double interval = 1 / file.frames_per_second();
  if ((file.format().flags & AVFMT_TS_DISCONT) != 0) make_clock_run_on(frames, std::llround(interval / tick));

  // A recording may begin in mid-stream, with frames that refer to others which it does not hold.
  const size_t first_key = index.key_frames[0].packet;
  std::erase_if(frames, [&](const PacketTimes& frame) { return frame.packet < first_key; });
  if (frames.empty()) return index;
  const PacketTimes first = frames[0];
  const bool has_presentation = std::ranges::count(frames, AV_NOPTS_VALUE, &PacketTimes::presentation) == 0;
  const bool has_decoding = std::ranges::count(frames, AV_NOPTS_VALUE, &PacketTimes::decoding) == 0;
  index.has_time_stamps =
      (has_presentation || has_decoding) && (file.format().flags & AVFMT_NOTIMESTAMPS) == 0;
  index.hides_order = file.stream().codecpar->video_delay > 0 &&
                      (!has_presentation || std::ranges::is_sorted(frames, {}, &PacketTimes::presentation));
  if (has_presentation) {
    if (first.packet == first_key)
      std::erase_if(frames,
                    [&](const PacketTimes& frame) { return frame.presentation < first.presentation; });
    std::ranges::stable_sort(frames, {}, &PacketTimes::presentation);
  }

  for (const PacketTimes& frame : frames) {
    const int64_t number = std::ssize(index.times);
    const int64_t stamp = has_presentation ? frame.presentation : frame.decoding;
    index.frame_of_packet[frame.packet] = number;
    index.times.push_back(has_presentation || has_decoding ? stamp * tick : number * interval);
  }
  std::ranges::sort(index.times);
  index.first_decoding_time = has_decoding ? first.decoding * tick : index.times[0];
  for (KeyFrame& key : index.key_frames) key.frame = index.frame_of_packet[key.packet];
  std::erase_if(index.key_frames, [&](const KeyFrame& key) {
    return key.packet != first_key && (key.frame < 0 || key.position < 0);
  });
  return index;
}

}  // namespace vergence
