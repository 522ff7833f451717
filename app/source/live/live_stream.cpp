#include "app/source/live/live_stream.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

extern "C" {
#include <libavdevice/avdevice.h>
}

#include "app/core/failure.h"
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

/// Linking libavdevice would add a tenth of a second to every start, so it is loaded when a device is named.
const AVInputFormat* video_for_linux() {
  static const AVInputFormat* const kFormat = [] {
    void* library = dlopen("libavdevice.so." AV_STRINGIFY(LIBAVDEVICE_VERSION_MAJOR), RTLD_LAZY);
    if (library == nullptr) throw Error("FFmpeg's libavdevice is not installed");
    reinterpret_cast<decltype(&avdevice_register_all)>(dlsym(library, "avdevice_register_all"))();
    return av_find_input_format("v4l2");
  }();
  return kFormat;
}

bool is_camera_device(const std::string& address) {
  return address.starts_with("/dev/");
}

}  // namespace

void check_live_address(const std::string& address) {
  const size_t colon = address.find("://");
  if (is_camera_device(address) ||
      (colon != std::string::npos && std::ranges::count(kStreamProtocols, address.substr(0, colon)) > 0))
    return;
  throw Error(
      fmt::format("'{}' is no live source. Give a device such as /dev/video0, or a URL that starts with "
                  "rtsp://, http://, udp://, tcp://, rtp://, rtmp:// or srt://.",
                  public_address(address)));
}

std::string public_address(const std::string& address) {
  std::string shown = address;
  // A password may hold any character, so all up to the last @ goes.
  const size_t scheme_end = shown.find("://");
  const size_t start = scheme_end == std::string::npos ? 0 : scheme_end + 3;
  const size_t at = shown.rfind('@');
  if (at != std::string::npos && at >= start) shown.erase(start, at + 1 - start);
  return shown.substr(0, shown.find_first_of("?&; "));
}

/// One attempt, from opening the address until it fails. Its Errors hold only the cause.
class LiveStream::Connection {
 public:
  explicit Connection(LiveStream& owner) : owner_(owner) {
    const AVInputFormat* format = is_camera_device(owner.address_) ? video_for_linux() : nullptr;
    AVFormatContext* container = av_owned(avformat_alloc_context()).release();
    container->interrupt_callback = {
        [](void* stream) { return static_cast<int>(static_cast<LiveStream*>(stream)->should_give_up()); },
        &owner};
    AVDictionary* options = nullptr;
    const auto set = [&options](const char* key, const std::string& value) {
      if (!value.empty()) av_dict_set(&options, key, value.c_str(), 0);
    };
    if (is_camera_device(owner.address_)) {
      container->flags |= AVFMT_FLAG_NONBLOCK;  // A driver that blocks could not be interrupted.
      set("video_size", owner.mode_.size);
      set("framerate", owner.mode_.rate);
      set("input_format", owner.mode_.pixel_format);
    }
    set("protocol_whitelist", fmt::format("{}", fmt::join(kStreamProtocols, ",")));
    // This frees the context if it fails. Asking for the streams' details would hold back seconds of
    // pictures.
    const int status = avformat_open_input(&container, owner.address_.c_str(), format, &options);
    av_dict_free(&options);
    if (status < 0) throw Error(av_error_text(status));
    container_.reset(container);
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
        decode(packet.get());
      }
    }
    if (decoder_) decode(nullptr);
    throw Error(status == AVERROR_EOF ? "the stream has ended"
                : status < 0          ? av_error_text(status)
                                      : "nothing arrives");
  }

 private:
  /// The first video track to send a packet is the one that is shown.
  bool is_of_video(const AVPacket& packet) {
    const AVCodecParameters& track = *container_->streams[packet.stream_index]->codecpar;
    if (!decoder_ && track.codec_type == AVMEDIA_TYPE_VIDEO) {
      // Each thread that took whole frames would hold one back.
      decoder_ = open_decoder(public_address(owner_.address_), track, FF_THREAD_SLICE);
      track_ = packet.stream_index;
    }
    return packet.stream_index == track_;
  }

  void decode(const AVPacket* packet) {
    avcodec_send_packet(decoder_.get(), packet);
    while (avcodec_receive_frame(decoder_.get(), frame_.get()) >= 0) {
      // The frames after a damaged one are built on it, until a whole picture comes.
      if (frame_->pict_type == AV_PICTURE_TYPE_I || frame_->pict_type == AV_PICTURE_TYPE_NONE)
        is_sound_ = true;
      if (is_damaged(*frame_)) is_sound_ = false;
      owner_.note_picture(is_sound_ ? converter_.image_of(public_address(owner_.address_), *frame_)
                                    : cv::Mat());
    }
  }

  LiveStream& owner_;
  AvOwned<AVFormatContext> container_;
  AvOwned<AVCodecContext> decoder_;
  AvOwned<AVFrame> frame_ = av_owned(av_frame_alloc());
  PixelConverter converter_;
  int track_ = -1;
  bool is_sound_ = true;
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

void LiveStream::note_picture(const cv::Mat& picture) {
  if (!picture.empty()) {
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
