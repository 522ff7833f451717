#include "app/source/video/video_index.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string_view>

#include "app/source/video/packet_watch.h"

namespace vergence {
namespace {

/// The time stamps of a packet that shows a frame.
struct PacketTimes {
  size_t packet;
  int64_t presentation;
  int64_t decoding;
  PacketFacts facts;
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
  PacketWatch watch(file.stream());
  for (size_t place = 0; file.read(*packet); ++place) {
    const PacketFacts facts = watch.inspect(*packet);
    index.frame_of_packet.push_back(-1);
    index.is_cut_short = (packet->flags & AV_PKT_FLAG_CORRUPT) != 0;
    if (facts.is_key) {
      index.key_frames.push_back(
          {-1, place, packet->pts != AV_NOPTS_VALUE ? packet->pts : packet->dts, packet->pos, packet->size});
    }
    if (shows_frame(*packet, file.stream().codecpar->codec_id))
      frames.push_back({place, packet->pts, packet->dts, facts});
  }
  // A transport stream does not state how long a frame is, so its last one may lack its end.
  if (file.is_cut_short() && std::string_view(file.format().name) == "mpegts" && !frames.empty())
    frames.back().facts.is_damaged = true;
  index.is_cut_short = index.is_cut_short || file.is_cut_short();
  if (index.key_frames.empty()) index.key_frames.push_back({-1, 0, AV_NOPTS_VALUE, -1, 0});
  return frames;
}

/// Counts the frames that are lost before each one. A gap in time may as well be a camera's pause, so it
/// takes a gap in the encoder's own count too, or damage nearby.
std::vector<int64_t> count_lost_frames(const std::vector<PacketTimes>& frames, const Times& times,
                                       bool reorders) {
  constexpr long double kMostLost = 1000;
  const size_t reach = reorders ? 16 : 1;
  const long double interval = median_interval(times);
  std::vector<int64_t> lost(frames.size());
  PictureOrder order;
  for (size_t i = 0; i < frames.size(); ++i) {
    const PacketFacts& facts = frames[i].facts;
    const bool skips_count = !order.advance(facts.order) && facts.order && !facts.is_key;
    const long double missing = i > 0 ? std::round((times[i] - times[i - 1]) / interval) - 1 : 0;
    if (missing < 1) continue;
    const bool is_near_damage =
        std::any_of(frames.begin() + static_cast<ptrdiff_t>(i - std::min(i, reach)),
                    frames.begin() + static_cast<ptrdiff_t>(std::min(i + reach, frames.size())),
                    [](const PacketTimes& frame) { return frame.facts.is_damaged; });
    // Where a reordered video was cut, its last frames lack some between them, on which none is built.
    const bool is_at_cut =
        reorders && frames[i].packet + reach > frames.back().packet &&
        std::is_sorted(frames.begin() + static_cast<ptrdiff_t>(i), frames.end(),
                       [](const PacketTimes& a, const PacketTimes& b) { return a.packet > b.packet; });
    if (!is_at_cut && (is_near_damage || skips_count))
      lost[i] = static_cast<int64_t>(std::min(missing, kMostLost));
  }
  return lost;
}

/// Numbers the frames, which are in the order of `times`. Returns the packets at which damage begins.
std::vector<size_t> number_frames(const std::vector<PacketTimes>& frames, const Times& times,
                                  VideoIndex& index) {
  const bool reorders = !std::ranges::is_sorted(frames, {}, &PacketTimes::packet);
  const std::vector<int64_t> lost = index.has_time_stamps && !index.hides_order
                                        ? count_lost_frames(frames, times, reorders)
                                        : std::vector<int64_t>(frames.size());
  std::vector<size_t> damaged;
  size_t key = frames[0].packet;
  for (size_t i = 0; i < frames.size(); ++i) {
    const PacketTimes& frame = frames[i];
    for (int64_t n = 1; n <= lost[i]; ++n) {
      index.times.push_back(std::lerp(times[i - 1], times[i], static_cast<long double>(n) / (lost[i] + 1)));
      index.is_damaged.push_back(true);
    }
    // Among reordered frames, a lost one may have come anywhere after the key frame.
    if (lost[i] > 0 && reorders) damaged.push_back(key + 1);
    if (frame.facts.is_damaged || (lost[i] > 0 && !frame.facts.is_key)) damaged.push_back(frame.packet);
    if (frame.facts.is_key) key = frame.packet;
    index.frame_of_packet[frame.packet] = std::ssize(index.times);
    index.times.push_back(times[i]);
    index.is_damaged.push_back(false);
  }
  return damaged;
}

}  // namespace

void VideoIndex::mark_damaged(size_t packet) {
  const auto next = std::ranges::upper_bound(key_frames, packet, {}, &KeyFrame::packet);
  for (size_t place = packet; place < frame_of_packet.size(); ++place) {
    const int64_t frame = frame_of_packet[place];
    // Frames that follow the next key frame but are shown before it are built on the earlier ones too.
    const bool is_past_key = next != key_frames.end() && place >= next->packet;
    if (is_past_key && frame > next->frame) break;
    if (frame >= 0 && (!is_past_key || frame < next->frame)) is_damaged[frame] = true;
  }
}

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

  Times times;
  for (const PacketTimes& frame : frames) {
    const int64_t stamp = has_presentation ? frame.presentation : frame.decoding;
    times.push_back(has_presentation || has_decoding ? stamp * tick : std::ssize(times) * interval);
  }
  std::ranges::sort(times);
  const std::vector<size_t> damaged = number_frames(frames, times, index);
  index.first_decoding_time = has_decoding ? first.decoding * tick : index.times[0];
  for (KeyFrame& key : index.key_frames) key.frame = index.frame_of_packet[key.packet];
  std::erase_if(index.key_frames, [&](const KeyFrame& key) {
    return key.packet != first_key && (key.frame < 0 || key.position < 0);
  });
  for (const size_t packet : damaged) index.mark_damaged(packet);
  return index;
}

}  // namespace vergence
