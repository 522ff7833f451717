#include "app/source/video/video_reader.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/io/files.h"

namespace vergence {

VideoReader::VideoReader(Path path, int track)
    : path_(std::move(path)),
      track_(track),
      file_(std::in_place, path_, track),
      index_(index_video(*file_)),
      track_count_(file_->track_count()),
      frames_per_second_(file_->frames_per_second()),
      container_(file_->format().name),
      orientation_(file_->orientation()),
      stereo_tag_(file_->stereo_tag()),
      decoder_(open_decoder(path_, *file_->stream().codecpar)) {
  if (size() == 0) fail_to_read(path_, "the video has no frames");
}

cv::Mat VideoReader::read(size_t number) {
  const std::scoped_lock lock(mutex_);
  const auto wanted = static_cast<int64_t>(number);
  if (!index_.is_damaged.at(number)) decode_up_to(wanted);
  if (index_.is_damaged[number] || decoded_ != wanted || is_damaged(*frame_))
    fail_to_read(path_, fmt::format("frame {} is damaged or missing", number));
  return orientation_.upright(converter_.image_of(path_, *frame_));
}

std::optional<double> VideoReader::time_of(size_t number) const {
  if (!index_.has_time_stamps) return std::nullopt;
  return static_cast<double>(index_.times.at(number));
}

std::optional<Packing> VideoReader::tagged_packing() {
  const std::scoped_lock lock(mutex_);
  if (!stereo_tag_) {
    // H.264 and HEVC state the packing within the stream.
    decode_up_to(0);
    if (const AVFrameSideData* data = av_frame_get_side_data(frame_.get(), AV_FRAME_DATA_STEREO3D))
      stereo_tag_ = *reinterpret_cast<const AVStereo3D*>(data->data);
  }
  // Some programs tag every video as flat, whatever it shows.
  if (!stereo_tag_ || stereo_tag_->type == AV_STEREO3D_2D || stereo_tag_->type > AV_STEREO3D_COLUMNS)
    return std::nullopt;
  if (stereo_tag_->type != AV_STEREO3D_SIDEBYSIDE && stereo_tag_->type != AV_STEREO3D_TOPBOTTOM) {
    fail_to_read(
        path_,
        fmt::format("its stereo tag says '{}', and only views that lie side by side or top and bottom "
                    "can be read; convert it with FFmpeg's stereo3d filter",
                    av_stereo3d_type_name(stereo_tag_->type)),
        {{"layout", {"side-by-side", "top-bottom"}, "if the tag is wrong"}});
  }
  // The tag describes the stored frame, whose halves move when it is stood upright.
  const bool is_across = (stereo_tag_->type == AV_STEREO3D_SIDEBYSIDE) != orientation_.transposes;
  const bool is_inverted = ((stereo_tag_->flags & AV_STEREO3D_FLAG_INVERT) != 0) !=
                           (is_across ? orientation_.mirrors_x : orientation_.mirrors_y);
  if (is_across) return is_inverted ? Packing::CrossEyed : Packing::SideBySide;
  return is_inverted ? Packing::BottomTop : Packing::TopBottom;
}

void VideoReader::decode_up_to(int64_t wanted) {
  const KeyFrame& key = index_.start_for(wanted);
  if (decoded_ > wanted || key.packet > next_packet_) start_at(key);
  while (decoded_ < wanted) decode_next();
}

void VideoReader::start_at(const KeyFrame& key) {
  decoded_ = kPastTheEnd;
  if (!seek_to(key)) {
    // Counting packets from the start finds the place in any container.
    file_.emplace(path_, track_);
    for (size_t place = 0; place <= key.packet && file_->read(*packet_);) ++place;
  }
  avcodec_flush_buffers(decoder_.get());
  next_packet_ = key.packet;
  first_frame_ = std::max<int64_t>(key.frame, 0);
  decoded_ = highest_label_ = -1;
}

/// Leaves the key frame in `packet_`, unless the seek passes it.
bool VideoReader::seek_to(const KeyFrame& key) {
  if (!file_ || key.position < 0 || !file_->seek(key.time_stamp, key.position)) return false;
  while (file_->read(*packet_) && packet_->pos <= key.position) {
    if (packet_->pos == key.position && packet_->size == key.size) return true;
  }
  return false;
}

/// Labels the packet with its frame's number in place of a time stamp, which the decoder hands on to the
/// frame. So a damaged packet, which gives no frame, does not renumber the later ones.
void VideoReader::send_packet() {
  if (packet_->size == 0 || next_packet_ >= index_.frame_of_packet.size()) {
    avcodec_send_packet(decoder_.get(), nullptr);
    return;
  }
  packet_->pts = index_.frame_of_packet[next_packet_++];
  packet_->dts = AV_NOPTS_VALUE;
  avcodec_send_packet(decoder_.get(), packet_.get());
  file_->read(*packet_);
}

void VideoReader::note_damage(int64_t label) {
  const auto packet = std::ranges::find(index_.frame_of_packet, label);
  index_.mark_damaged(packet - index_.frame_of_packet.begin());
}

void VideoReader::decode_next() {
  constexpr int kMostErrorsInARow = 1000;
  int errors = 0;
  int status = 0;
  while ((status = avcodec_receive_frame(decoder_.get(), frame_.get())) < 0 || frame_->pts < 0) {
    if (status == AVERROR(EAGAIN)) {
      errors = 0;
      send_packet();
    } else if (status == AVERROR_EOF || ++errors > kMostErrorsInARow) {
      decoded_ = kPastTheEnd;
      return;
    }
  }
  if (is_damaged(*frame_)) note_damage(frame_->pts);
  // With these codecs every packet gives a frame, unless the decoder has failed on it.
  const bool skips_no_frame =
      decoder_->codec_id == AV_CODEC_ID_H264 || decoder_->codec_id == AV_CODEC_ID_HEVC;
  if (skips_no_frame && !index_.hides_order) {
    const int64_t first = std::max(decoded_ + 1, first_frame_);
    for (int64_t skipped = first; skipped < frame_->pts; ++skipped) note_damage(skipped);
  }
  highest_label_ = std::max(highest_label_, frame_->pts);
  if (!index_.hides_order) {
    decoded_ = frame_->pts;
  } else {
    // By the time that a key frame comes out, so has every frame up to the last one decoded.
    decoded_ = index_.is_key_frame(frame_->pts) ? highest_label_ : decoded_ + 1;
  }
}

}  // namespace vergence
