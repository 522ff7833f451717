#include "app/source/video/video_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "app/core/image_size.h"
#include "app/io/files.h"
#include "app/source/video/stated_size.h"

namespace vergence {
namespace {

/// These formats only name other files or addresses.
constexpr auto kPlaylistFormats = std::to_array<std::string_view>({"concat", "dash", "hls", "imf", "sdp"});

/// Returns null unless the content is a container. The prober sees only the extension of the name, which raw
/// streams need, so that a name such as "a%d" is no pattern.
const AVInputFormat* probe_container(AVIOContext& file, const Path& path) {
  const AVInputFormat* format = nullptr;
  if (av_probe_input_buffer2(&file, &format, ("video" + extension_of(path)).c_str(), nullptr, 0, 0) < 0)
    return nullptr;
  const std::string_view name = format->name;
  return name == "tty" || name == "image2" ? nullptr : format;
}

/// Leaves out cover pictures, and the previews that some cameras record beside the video.
std::vector<AVStream*> largest_video_tracks(const AVFormatContext& container) {
  const auto area = [](const AVStream* stream) {
    return int64_t{stream->codecpar->width} * stream->codecpar->height;
  };
  std::vector<AVStream*> tracks;
  for (unsigned i = 0; i < container.nb_streams; ++i) {
    AVStream* stream = container.streams[i];
    if (stream->codecpar->codec_type != AVMEDIA_TYPE_VIDEO ||
        (stream->disposition & AV_DISPOSITION_ATTACHED_PIC) != 0)
      continue;
    if (!tracks.empty() && area(stream) > area(tracks[0])) tracks.clear();
    if (tracks.empty() || area(stream) == area(tracks[0])) tracks.push_back(stream);
  }
  return tracks;
}

void check_track_size(const Path& path, const AVFormatContext& container) {
  for (const AVStream* track : largest_video_tracks(container)) {
    const std::string problem = size_problem(track->codecpar->width, track->codecpar->height);
    if (track->codecpar->width > 0 && !problem.empty()) fail_to_read(path, problem);
  }
}

template <class Data>
const Data* side_data_of(const AVStream& stream, AVPacketSideDataType type) {
  return reinterpret_cast<const Data*>(av_side_data_of(stream, type));
}

}  // namespace

VideoFile::VideoFile(const Path& path, int track) {
  check_readable(path);
  file_ = open_av_file(path, AVIO_FLAG_READ);
  const AVInputFormat* found = probe_container(*file_, path);
  if (found == nullptr) fail_to_read(path, "it is in no video format that FFmpeg knows");
  if (std::ranges::count(kPlaylistFormats, found->name) > 0)
    fail_to_read(path, "it is a playlist, so open the video that it names");

  AVFormatContext* container = av_owned(avformat_alloc_context()).release();
  container->pb = file_.get();
  av_opt_set(container, "protocol_whitelist", "none", 0);
  // This frees the context if it fails.
  const int status = avformat_open_input(&container, "", found, nullptr);
  if (status < 0)
    fail_to_read(path, fmt::format("the video is truncated or damaged ({})", av_error_text(status)));
  container_.reset(container);

  // Most containers state the size, so it is refused before the search for the other facts decodes a frame.
  check_track_size(path, *container_);
  avformat_find_stream_info(container, nullptr);
  check_track_size(path, *container_);
  const std::vector<AVStream*> tracks = largest_video_tracks(*container_);
  track_count_ = static_cast<int>(tracks.size());
  if (track >= track_count_) fail_to_read(path, "it has no video track");
  stream_ = tracks[track];
  const AVIndexEntry* last = avformat_index_get_entry(stream_, avformat_index_get_entries_count(stream_) - 1);
  const int64_t size = avio_size(file_.get());
  is_cut_short_ =
      is_shorter_than_stated(path, found->name) || (last != nullptr && size > 0 && last->pos >= size);
  for (unsigned i = 0; i < container->nb_streams; ++i) {
    if (container->streams[i] != stream_) container->streams[i]->discard = AVDISCARD_ALL;
  }
}

double VideoFile::frames_per_second() const {
  const double stated = av_q2d(av_guess_frame_rate(container_.get(), stream_, nullptr));
  return stated > 0 && stated <= 1000 ? stated : 25;
}

Orientation VideoFile::orientation() const {
  // The matrix shows the stored pixel (x, y) at (m[0] x + m[3] y, m[1] x + m[4] y).
  const auto* m = side_data_of<int32_t>(*stream_, AV_PKT_DATA_DISPLAYMATRIX);
  if (m == nullptr) return {};
  const bool transposes = std::abs(int64_t{m[1]}) > std::abs(int64_t{m[0]});
  return {transposes, (transposes ? m[3] : m[0]) < 0, (transposes ? m[1] : m[4]) < 0};
}

std::optional<AVStereo3D> VideoFile::stereo_tag() const {
  const auto* tag = side_data_of<AVStereo3D>(*stream_, AV_PKT_DATA_STEREO3D);
  return tag != nullptr ? std::optional(*tag) : std::nullopt;
}

bool VideoFile::read(AVPacket& packet) {
  do {
    av_packet_unref(&packet);
    if (av_read_frame(container_.get(), &packet) < 0) return false;
  } while (packet.stream_index != stream_->index || packet.size == 0);
  return true;
}

bool VideoFile::seek(int64_t time_stamp, int64_t position) {
  const bool has_steady_clock =
      time_stamp != AV_NOPTS_VALUE && (format().flags & (AVFMT_TS_DISCONT | AVFMT_NOTIMESTAMPS)) == 0;
  return av_seek_frame(container_.get(), stream_->index, has_steady_clock ? time_stamp : position,
                       has_steady_clock ? AVSEEK_FLAG_BACKWARD : AVSEEK_FLAG_BYTE) >= 0;
}

bool has_video_content(const Path& path) {
  check_readable(path);
  const AVInputFormat* format = probe_container(*open_av_file(path, AVIO_FLAG_READ), path);
  return format != nullptr && !std::string_view(format->name).ends_with("_pipe");
}

}  // namespace vergence
