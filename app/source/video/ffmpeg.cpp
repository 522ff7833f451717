#include "app/source/video/ffmpeg.h"

#include <fmt/format.h>

#include <array>

#include "app/core/words.h"
#include "app/io/files.h"
#include "gpu/runtime/device.h"
#include "gpu/runtime/limits.h"

namespace vergence {
namespace {

/// The "yuvj" formats are an old way to say "full range", of which the scaler complains on standard error.
AVPixelFormat without_range(AVPixelFormat format) {
  std::string name = av_get_pix_fmt_name(format);
  return name.starts_with("yuvj") ? av_get_pix_fmt(name.erase(3, 1).c_str()) : format;
}

int is_full_range(const AVFrame& frame) {
  const auto format = static_cast<AVPixelFormat>(frame.format);
  return static_cast<int>(frame.color_range == AVCOL_RANGE_JPEG || without_range(format) != format ||
                          is_grey_format(*av_pix_fmt_desc_get(format)));
}

}  // namespace

std::string av_error_text(int status) {
  std::array<char, AV_ERROR_MAX_STRING_SIZE> text{};
  av_strerror(status, text.data(), text.size());
  return case_folded(text.data());
}

AvOwned<AVIOContext> open_av_file(const Path& path, int flags) {
  AVIOContext* file = nullptr;
  const int status = avio_open(&file, ("file:" + path.string()).c_str(), flags);
  if (status < 0 && flags == AVIO_FLAG_READ) fail_to_read(path, av_error_text(status));
  if (status < 0) fail_to_write(path, av_error_text(status));
  return AvOwned<AVIOContext>(file);
}

AvOwned<AVCodecContext> make_codec_context(const AVCodec& codec) {
  AvOwned<AVCodecContext> context = av_owned(avcodec_alloc_context3(&codec));
  context->log_level_offset = AV_LOG_TRACE;
  context->thread_count = std::min(usable_threads(), 16);  // FFmpeg warns of more.
  return context;
}

AvOwned<AVCodecContext> open_decoder(const Path& path, const AVCodecParameters& track, int threading) {
  const AVCodec* codec = avcodec_find_decoder(track.codec_id);
  if (codec == nullptr) {
    fail_to_read(
        path,
        fmt::format("this system's FFmpeg has no decoder for its codec ({}), so convert it to H.264 or FFV1",
                    avcodec_get_name(track.codec_id)));
  }
  AvOwned<AVCodecContext> decoder = make_codec_context(*codec);
  decoder->max_pixels = kMaxPixels;
  // Under slice threads, H.264's decoder does not look for damage.
  decoder->thread_type = track.codec_id == AV_CODEC_ID_H264 ? threading & ~FF_THREAD_SLICE : threading;
  // These two flag no frame as damaged, but can fail on it.
  if (track.codec_id == AV_CODEC_ID_MJPEG || track.codec_id == AV_CODEC_ID_HEVC)
    decoder->err_recognition |= AV_EF_EXPLODE | AV_EF_CRCCHECK;
  int status = avcodec_parameters_to_context(decoder.get(), &track);
  if (status >= 0) status = avcodec_open2(decoder.get(), codec, nullptr);
  if (status < 0)
    fail_to_read(path, fmt::format("its {} decoder does not start ({})", codec->name, av_error_text(status)));
  return decoder;
}

AvOwned<AVFrame> make_av_frame(cv::Size size, AVPixelFormat format) {
  AvOwned<AVFrame> frame = av_owned(av_frame_alloc());
  frame->width = size.width;
  frame->height = size.height;
  frame->format = format;
  if (av_frame_get_buffer(frame.get(), 0) < 0) throw std::bad_alloc();
  return frame;
}

cv::Mat pixels_of(const AVFrame& frame, int type) {
  return {frame.height, frame.width, type, frame.data[0], static_cast<size_t>(frame.linesize[0])};
}

bool is_grey_format(const AVPixFmtDescriptor& format) {
  return format.nb_components <= 2 && (format.flags & AV_PIX_FMT_FLAG_PAL) == 0;
}

bool PixelConverter::convert(const AVFrame& from, AVFrame& to) {
  scaler_.reset(sws_getCachedContext(
      scaler_.release(), from.width, from.height, without_range(static_cast<AVPixelFormat>(from.format)),
      to.width, to.height, static_cast<AVPixelFormat>(to.format), SWS_BICUBIC, nullptr, nullptr, nullptr));
  if (!scaler_) return false;
  constexpr int kUnchanged = 1 << 16;  // Contrast and saturation are in fixed point.
  sws_setColorspaceDetails(scaler_.get(), sws_getCoefficients(from.colorspace), is_full_range(from),
                           sws_getCoefficients(to.colorspace), is_full_range(to), 0, kUnchanged, kUnchanged);
  return sws_scale(scaler_.get(), from.data, from.linesize, 0, from.height, to.data, to.linesize) > 0;
}

cv::Mat PixelConverter::image_of(const Path& path, const AVFrame& frame) {
  const AVPixFmtDescriptor& stored = *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame.format));
  const bool is_grey = is_grey_format(stored);
  const bool is_deep = stored.comp[0].depth > 8;
  const AVPixelFormat grey = is_deep ? AV_PIX_FMT_GRAY16 : AV_PIX_FMT_GRAY8;
  const AVPixelFormat colour = is_deep ? AV_PIX_FMT_BGR48 : AV_PIX_FMT_BGR24;
  // The converter may write past the end of a row, for which only FFmpeg's own frames have room.
  const AvOwned<AVFrame> image = make_av_frame({frame.width, frame.height}, is_grey ? grey : colour);
  if (!convert(frame, *image))
    fail_to_read(path, fmt::format("FFmpeg cannot convert its pixel format, {}", stored.name));
  return pixels_of(*image, CV_MAKETYPE(is_deep ? CV_16U : CV_8U, is_grey ? 1 : 3)).clone();
}

}  // namespace vergence
