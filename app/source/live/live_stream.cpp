#include "app/source/live/live_stream.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <memory>

#include "app/core/failure.h"
#include "app/source/address.h"
#include "app/source/live/stream_decoder.h"
#include "app/source/video/ffmpeg.h"
#include "gpu/runtime/error.h"

namespace vergence {
namespace {

using namespace std::chrono_literals;

/// A short stall is only reported, since some senders do not survive a new connection.
constexpr auto kStall = 2s;
constexpr auto kDeadConnection = 15s;

/// None of these reads a local file, so neither can a playlist that a server sends.
constexpr auto kStreamProtocols = std::to_array<std::string_view>(
    {"rtsp", "rtsps", "rtp", "udp", "tcp", "tls", "http", "https", "rtmp", "rtmps", "srt"});

const AVInputFormat* video_for_linux() {
  static const AVInputFormat* const kFormat = [] {
    avdevice_register_all();
    return av_find_input_format("v4l2");
  }();
  return kFormat;
}

}  // namespace

void check_live_address(const std::string& address) {
  if (address.starts_with("rtp://")) {
    throw Error(
        fmt::format("'{}' is bare RTP, which does not say what it carries. Give the camera's rtsp:// "
                    "address, or send MPEG-TS to udp://.",
                    public_address(address)));
  }
  const size_t colon = address.find("://");
  if (is_camera_device(address) ||
      (colon != std::string::npos && std::ranges::count(kStreamProtocols, address.substr(0, colon)) > 0))
    return;
  throw Error(
      fmt::format("'{}' is no live source. Give a device such as /dev/video0, or a URL that starts with "
                  "rtsp://, http://, udp://, tcp://, rtmp:// or srt://.",
                  public_address(address)));
}

/// One attempt, from opening the address until it fails. Its Errors hold only the cause.
class LiveStream::Connection {
 public:
  explicit Connection(LiveStream& owner) : owner_(owner) {
    const bool is_device = is_camera_device(owner.address_);
    const CameraMode mode =
        is_device ? choose_mode(offered_modes(owner.address_, owner.mode_), owner.mode_, owner.is_bus_full_)
                  : CameraMode();
    const AVInputFormat* format = is_device ? video_for_linux() : nullptr;
    AVFormatContext* container = av_owned(avformat_alloc_context()).release();
    container->interrupt_callback = {
        [](void* stream) { return static_cast<int>(static_cast<LiveStream*>(stream)->should_give_up()); },
        &owner};
    AVDictionary* options = nullptr;
    const auto set = [&options](const char* key, const std::string& value) {
      if (!value.empty()) av_dict_set(&options, key, value.c_str(), 0);
    };
    if (is_device) container->flags |= AVFMT_FLAG_NONBLOCK;  // A driver that blocks could not be interrupted.
    set("video_size", mode.size);
    set("framerate", mode.rate);
    set("input_format", mode.pixel_format);
    set("rtsp_flags", "prefer_tcp");  // UDP loses packets, and a firewall drops them without a word.
    set("protocol_whitelist", fmt::format("{}", fmt::join(kStreamProtocols, ",")));
    // This frees the context if it fails. Asking for the streams' details would hold back seconds of
    // pictures.
    const int status = avformat_open_input(&container, owner.address_.c_str(), format, &options);
    av_dict_free(&options);
    if (status < 0) fail(status);
    container_.reset(container);
    if (is_device) check_mode();
  }

  [[noreturn]] void decode_until_failure() {
    const AvOwned<AVPacket> packet = av_owned(av_packet_alloc());
    int status = 0;
    while (!owner_.should_give_up()) {
      av_packet_unref(packet.get());
      status = av_read_frame(container_.get(), packet.get());
      if (status == AVERROR(EAGAIN)) {
        std::this_thread::sleep_for(1ms);
      } else if (status < 0) {
        break;
      } else if (is_of_video(*packet)) {
        decoder_->decode(*packet);
      }
    }
    if (decoder_) decoder_->finish();
    if (status < 0 && status != AVERROR_EOF) fail(status);
    throw Error(status == AVERROR_EOF ? "the stream has ended" : "nothing arrives");
  }

 private:
  [[noreturn]] void fail(int status) {
    if (status == AVERROR(ENOSPC)) owner_.is_bus_full_ = true;
    throw Error(is_camera_device(owner_.address_) ? device_error_text(status) : av_error_text(status));
  }

  /// A driver answers any request with the nearest mode that it has.
  void check_mode() const {
    const AVStream& track = *container_->streams[0];
    const AVCodecParameters& codec = *track.codecpar;
    const char* raw = av_get_pix_fmt_name(static_cast<AVPixelFormat>(codec.format));
    const DeviceMode mode{
        codec.codec_id == AV_CODEC_ID_RAWVIDEO && raw != nullptr ? raw : avcodec_get_name(codec.codec_id),
        {codec.width, codec.height},
        track.avg_frame_rate.den > 0 ? av_q2d(track.avg_frame_rate) : 0};
    if (!mode.satisfies(owner_.mode_)) throw Error("it gives " + mode.text() + ", which was not asked for");
    owner_.listener_.on_mode(mode);
  }

  /// The first video track to send a packet is the one that is shown.
  bool is_of_video(const AVPacket& packet) {
    const AVStream& track = *container_->streams[packet.stream_index];
    if (!decoder_ && track.codecpar->codec_type == AVMEDIA_TYPE_VIDEO) {
      decoder_ = std::make_unique<StreamDecoder>(
          public_address(owner_.address_), *container_->iformat, track, owner_.clock_,
          [this](const LivePicture& picture) { owner_.note_picture(picture); });
      track_ = packet.stream_index;
    }
    return packet.stream_index == track_;
  }

  LiveStream& owner_;
  AvOwned<AVFormatContext> container_;
  std::unique_ptr<StreamDecoder> decoder_;
  int track_ = -1;
};

LiveStream::LiveStream(std::string address, CameraMode mode, Listener listener)
    : address_(std::move(address)),
      mode_(std::move(mode)),
      listener_(std::move(listener)),
      thread_([this] { run(); }) {}

LiveStream::~LiveStream() {
  is_closing_ = true;
  thread_.join();
}

void LiveStream::run() {
  while (!is_closing_) {
    last_progress_ = std::chrono::steady_clock::now();
    const std::string cause = failure_of([this] { Connection(*this).decode_until_failure(); });
    if (!should_give_up()) note_trouble(cause);
    for (int wait = 0; wait < 10 && !is_closing_; ++wait) std::this_thread::sleep_for(20ms);
  }
}

void LiveStream::note_picture(const LivePicture& picture) {
  if (!picture.image.empty()) {
    last_progress_ = std::chrono::steady_clock::now();
    if (is_in_trouble_.exchange(false)) listener_.on_trouble({});
  }
  listener_.on_picture(picture);
}

void LiveStream::note_trouble(const std::string& cause) {
  is_in_trouble_ = true;
  listener_.on_trouble(fmt::format("No pictures come from '{}': {}{}", public_address(address_), cause,
                                   cause.ends_with('.') ? "" : "."));
}

bool LiveStream::should_give_up() {
  const auto silence = std::chrono::steady_clock::now() - last_progress_.load();
  if (silence > kStall && !is_in_trouble_) note_trouble("it has stalled");
  return is_closing_ || silence > kDeadConnection;
}

}  // namespace vergence
