// FFmpeg's objects as C++ owns them, and the conversion of pixels that reading and writing share.
#pragma once

#include <memory>
#include <opencv2/core/mat.hpp>
#include <string>

#include "app/core/path.h"
#include "app/source/video/ffmpeg_functions.h"

namespace vergence {

struct AvDeleter {
  void operator()(AVCodecContext* codec) const { avcodec_free_context(&codec); }
  void operator()(AVCodecParserContext* parser) const { av_parser_close(parser); }
  void operator()(AVFrame* frame) const { av_frame_free(&frame); }
  void operator()(AVIOContext* file) const { avio_close(file); }
  void operator()(AVPacket* packet) const { av_packet_free(&packet); }
  void operator()(SwsContext* scaler) const { sws_freeContext(scaler); }
  /// The file itself has an owner of its own.
  void operator()(AVFormatContext* container) const {
    container->iformat != nullptr ? avformat_close_input(&container) : avformat_free_context(container);
  }
};

template <class T>
using AvOwned = std::unique_ptr<T, AvDeleter>;

/// Takes what one of FFmpeg's allocators returned, and throws std::bad_alloc if that is null.
template <class T>
AvOwned<T> av_owned(T* object) {
  if (object == nullptr) throw std::bad_alloc();
  return AvOwned<T>(object);
}

/// Returns a status of FFmpeg's as a clause for a message.
std::string av_error_text(int status);

/// Opens the file of exactly this name, which is never taken for a URL. Throws Error.
AvOwned<AVIOContext> open_av_file(const Path& path, int flags);

/// Returns a context that prints nothing, whatever the process's log level, and that uses all cores.
AvOwned<AVCodecContext> make_codec_context(const AVCodec& codec);

/// `threading` holds FFmpeg's flags for the ways in which it may use threads. Throws Error.
AvOwned<AVCodecContext> open_decoder(const Path& path, const AVCodecParameters& track,
                                     int threading = FF_THREAD_FRAME | FF_THREAD_SLICE);

/// A decoder paints over what it cannot read, and such a frame would give a wrong map.
inline bool is_damaged(const AVFrame& frame) {
  return frame.decode_error_flags != 0 || (frame.flags & AV_FRAME_FLAG_CORRUPT) != 0;
}

AvOwned<AVFrame> make_av_frame(cv::Size size, AVPixelFormat format);

/// Returns an image that shares the pixels of a frame with one plane.
cv::Mat pixels_of(const AVFrame& frame, int type);

bool is_grey_format(const AVPixFmtDescriptor& format);

/// Converts frames between pixel formats, by the colour matrix and the range that each of them names.
class PixelConverter {
 public:
  /// Returns false if FFmpeg has no such conversion.
  bool convert(const AVFrame& from, AVFrame& to);
  /// Returns a decoded frame as grey or BGR, in 8 or 16 bits. Throws Error, which names `path`.
  cv::Mat image_of(const Path& path, const AVFrame& frame);

 private:
  AvOwned<SwsContext> scaler_;
};

}  // namespace vergence
