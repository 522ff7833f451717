#include "app/source/video_writer.h"

#include <opencv2/imgproc.hpp>

#include "app/source/video/ffmpeg.h"

namespace vergence {
namespace {

/// Returns null if this system's FFmpeg lacks the encoder, or if that refuses the size or the rate.
AvOwned<AVCodecContext> open_encoder(const char* name, cv::Size size, double frames_per_second) {
  constexpr int kQuantiser = 3;
  const AVCodec* codec = avcodec_find_encoder_by_name(name);
  if (codec == nullptr) return nullptr;
  AvOwned<AVCodecContext> encoder = make_codec_context(*codec);
  encoder->width = size.width;
  encoder->height = size.height;
  encoder->framerate = av_d2q(frames_per_second, UINT16_MAX);
  encoder->time_base = av_inv_q(encoder->framerate);
  encoder->pix_fmt = AV_PIX_FMT_YUV420P;
  encoder->colorspace = AVCOL_SPC_SMPTE170M;
  if (codec->id == AV_CODEC_ID_MJPEG) {
    encoder->color_range = AVCOL_RANGE_JPEG;
    encoder->thread_count = 1;
  } else {
    encoder->color_range = AVCOL_RANGE_MPEG;
    encoder->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
  }
  if (codec->id == AV_CODEC_ID_H264) {
    av_opt_set(encoder->priv_data, "crf", "18", 0);
    av_opt_set(encoder->priv_data, "preset", "veryfast", 0);
  } else {
    encoder->flags |= AV_CODEC_FLAG_QSCALE;
    encoder->global_quality = kQuantiser * FF_QP2LAMBDA;
  }
  if (avcodec_open2(encoder.get(), codec, nullptr) < 0) return nullptr;
  return encoder;
}

}  // namespace

struct VideoWriter::State {
  Path path;
  Path target;
  Path temporary;
  double frames_per_second = 0;
  cv::Size size;
  int64_t frames = 0;
  AvOwned<AVIOContext> file;
  AvOwned<AVFormatContext> container;
  AvOwned<AVCodecContext> encoder;
  PixelConverter converter;

  void check(int status) const {
    if (status < 0) fail_to_write(path, av_error_text(status));
  }

  void start(cv::Size frame_size) {
    size = frame_size;
    // The encoders halve the colours' resolution, so both sides must be even.
    const cv::Size even(size.width + size.width % 2, size.height + size.height % 2);
    const bool is_avi = extension_of(path) == ".avi";
    // Browsers play only H.264, but not every FFmpeg can write it.
    encoder = open_encoder(is_avi ? "mjpeg" : "libx264", even, frames_per_second);
    if (!encoder && !is_avi) encoder = open_encoder("mpeg4", even, frames_per_second);
    if (!encoder) fail_to_write(path, "no encoder takes this size and frame rate; export images instead");

    AVFormatContext* made = nullptr;
    check(avformat_alloc_output_context2(&made, nullptr, is_avi ? "avi" : "mp4", nullptr));
    container.reset(made);
    AVStream* stream = avformat_new_stream(made, nullptr);
    if (stream == nullptr) throw std::bad_alloc();
    stream->time_base = encoder->time_base;
    stream->avg_frame_rate = encoder->framerate;
    check(avcodec_parameters_from_context(stream->codecpar, encoder.get()));
    file = open_av_file(temporary, AVIO_FLAG_WRITE);
    made->pb = file.get();
    check(avformat_write_header(made, nullptr));
  }

  /// A null frame makes the encoder give up those that it still holds.
  void encode(const AVFrame* frame) const {
    check(avcodec_send_frame(encoder.get(), frame));
    const AvOwned<AVPacket> packet = av_owned(av_packet_alloc());
    int status = 0;
    while ((status = avcodec_receive_packet(encoder.get(), packet.get())) >= 0) {
      packet->duration = 1;
      av_packet_rescale_ts(packet.get(), encoder->time_base, container->streams[0]->time_base);
      check(av_write_frame(container.get(), packet.get()));
    }
    if (status != AVERROR(EAGAIN) && status != AVERROR_EOF) check(status);
  }
};

VideoWriter::VideoWriter(const Path& path, double frames_per_second) : state_(std::make_unique<State>()) {
  const std::string type = extension_of(path);
  if (type != ".mp4" && type != ".avi") fail_to_write(path, "a video's name must end in .mp4 or .avi");
  const bool is_playable = frames_per_second >= 0.01 && frames_per_second <= 1000;
  if (!is_playable) fail_to_write(path, "the frame rate must be between 0.01 and 1000");
  check_outputs({path});
  state_->path = path;
  state_->target = with_links_followed(path);
  state_->temporary = temporary_beside(state_->target);
  state_->frames_per_second = frames_per_second;
}

VideoWriter::~VideoWriter() {
  std::error_code ignored;
  std::filesystem::remove(state_->temporary, ignored);
}

void VideoWriter::add(const cv::Mat3b& frame) {
  State& state = *state_;
  if (frame.empty()) fail_to_write(state.path, "a frame has no pixels");
  if (state.frames == 0) state.start(frame.size());
  const AVCodecContext& encoder = *state.encoder;
  const cv::Size even(encoder.width, encoder.height);
  cv::Mat scaled;
  cv::resize(frame, scaled, state.size, 0, 0, cv::INTER_AREA);
  const AvOwned<AVFrame> padded = make_av_frame(even, AV_PIX_FMT_BGR24);
  cv::copyMakeBorder(scaled, pixels_of(*padded, CV_8UC3), 0, state.size.height % 2, 0, state.size.width % 2,
                     cv::BORDER_REPLICATE);

  const AvOwned<AVFrame> converted = make_av_frame(even, encoder.pix_fmt);
  converted->colorspace = encoder.colorspace;
  converted->color_range = encoder.color_range;
  converted->quality = encoder.global_quality;
  converted->pts = state.frames++;
  if (!state.converter.convert(*padded, *converted))
    fail_to_write(state.path, "FFmpeg cannot convert a frame of this size");
  state.encode(converted.get());
}

void VideoWriter::commit() {
  State& state = *state_;
  if (state.frames == 0) fail_to_write(state.path, "there are no frames");
  state.encode(nullptr);
  state.check(av_write_trailer(state.container.get()));
  state.check(avio_close(state.file.release()));
  std::error_code error;
  std::filesystem::rename(state.temporary, state.target, error);
  if (error) fail_to_write(state.path, error);
}

}  // namespace vergence
