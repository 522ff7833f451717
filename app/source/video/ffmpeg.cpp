#include "app/source/video/ffmpeg.h"

#include <array>

#include "app/core/words.h"
#include "app/io/files.h"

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
  context->thread_count = 0;
  return context;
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

}  // namespace vergence
