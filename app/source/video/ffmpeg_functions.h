// FFmpeg brings over a hundred libraries with it, so it is not linked, but loaded at the first call. Within
// our namespace, each of its functions is hidden by an object of the same name, which converts to the
// function.
#pragma once

#include <atomic>

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavdevice/avdevice.h>
#include <libavformat/avformat.h>
#include <libavutil/crc.h>
#include <libavutil/opt.h>
#include <libavutil/parseutils.h>
#include <libavutil/pixdesc.h>
#include <libavutil/stereo3d.h>
#include <libswscale/swscale.h>
#include <type_traits>
}

namespace vergence {

enum class AvLibrary { Util, Codec, Format, Scale, Device };

/// Throws Error if the library is not installed.
void* load_av_function(AvLibrary library, const char* name);
/// Has FFmpeg print nothing, once it is loaded.
void silence_ffmpeg();

template <class Function>
struct AvFunction {
  operator Function*() const {  // NOLINT(google-explicit-constructor): This is what makes it callable.
    if (address == nullptr) address = load_av_function(library, name);
    return reinterpret_cast<Function*>(address.load());
  }

  AvLibrary library;
  const char* name;
  mutable std::atomic<void*> address = nullptr;
};

/// Gives a function's type without its attributes, which a template argument cannot have.
template <class Result, class... Arguments>
auto av_plain_type(Result (*)(Arguments...)) -> Result (*)(Arguments...);

// NOLINTBEGIN(readability-identifier-naming,bugprone-macro-parentheses): The names are FFmpeg's.
#define VERGENCE_FROM(library, name)                                                               \
  inline constinit const AvFunction<std::remove_pointer_t<decltype(av_plain_type(::name))>> name { \
    AvLibrary::library, #name                                                                      \
  }
VERGENCE_FROM(Util, av_crc);
VERGENCE_FROM(Util, av_crc_get_table);
VERGENCE_FROM(Util, av_d2q);
VERGENCE_FROM(Util, av_dict_free);
VERGENCE_FROM(Util, av_dict_set);
VERGENCE_FROM(Util, av_frame_alloc);
VERGENCE_FROM(Util, av_frame_free);
VERGENCE_FROM(Util, av_frame_get_buffer);
VERGENCE_FROM(Util, av_frame_get_side_data);
VERGENCE_FROM(Util, av_get_pix_fmt);
VERGENCE_FROM(Util, av_get_pix_fmt_name);
VERGENCE_FROM(Util, av_opt_set);
VERGENCE_FROM(Util, av_parse_video_rate);
VERGENCE_FROM(Util, av_parse_video_size);
VERGENCE_FROM(Util, av_pix_fmt_desc_get);
VERGENCE_FROM(Util, av_stereo3d_type_name);
VERGENCE_FROM(Util, av_strerror);
VERGENCE_FROM(Codec, av_packet_alloc);
VERGENCE_FROM(Codec, av_packet_free);
VERGENCE_FROM(Codec, av_packet_rescale_ts);
VERGENCE_FROM(Codec, av_packet_unref);
VERGENCE_FROM(Codec, av_parser_close);
VERGENCE_FROM(Codec, av_parser_init);
VERGENCE_FROM(Codec, av_parser_parse2);
VERGENCE_FROM(Codec, avcodec_alloc_context3);
VERGENCE_FROM(Codec, avcodec_find_decoder);
VERGENCE_FROM(Codec, avcodec_find_encoder_by_name);
VERGENCE_FROM(Codec, avcodec_flush_buffers);
VERGENCE_FROM(Codec, avcodec_free_context);
VERGENCE_FROM(Codec, avcodec_get_name);
VERGENCE_FROM(Codec, avcodec_open2);
VERGENCE_FROM(Codec, avcodec_parameters_from_context);
VERGENCE_FROM(Codec, avcodec_parameters_to_context);
VERGENCE_FROM(Codec, avcodec_receive_frame);
VERGENCE_FROM(Codec, avcodec_receive_packet);
VERGENCE_FROM(Codec, avcodec_send_frame);
VERGENCE_FROM(Codec, avcodec_send_packet);
VERGENCE_FROM(Format, av_find_input_format);
VERGENCE_FROM(Format, av_guess_frame_rate);
VERGENCE_FROM(Format, av_probe_input_buffer2);
VERGENCE_FROM(Format, av_read_frame);
VERGENCE_FROM(Format, av_seek_frame);
VERGENCE_FROM(Format, av_stream_get_parser);
VERGENCE_FROM(Format, av_write_frame);
VERGENCE_FROM(Format, av_write_trailer);
VERGENCE_FROM(Format, avformat_alloc_context);
VERGENCE_FROM(Format, avformat_alloc_output_context2);
VERGENCE_FROM(Format, avformat_close_input);
VERGENCE_FROM(Format, avformat_find_stream_info);
VERGENCE_FROM(Format, avformat_free_context);
VERGENCE_FROM(Format, avformat_index_get_entries_count);
VERGENCE_FROM(Format, avformat_index_get_entry);
VERGENCE_FROM(Format, avformat_new_stream);
VERGENCE_FROM(Format, avformat_open_input);
VERGENCE_FROM(Format, avformat_write_header);
VERGENCE_FROM(Format, avio_close);
VERGENCE_FROM(Format, avio_open);
VERGENCE_FROM(Format, avio_size);
VERGENCE_FROM(Scale, sws_freeContext);
VERGENCE_FROM(Scale, sws_getCachedContext);
VERGENCE_FROM(Scale, sws_getCoefficients);
VERGENCE_FROM(Scale, sws_scale);
VERGENCE_FROM(Scale, sws_setColorspaceDetails);
VERGENCE_FROM(Device, avdevice_register_all);

#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 31, 100)
VERGENCE_FROM(Codec, av_packet_side_data_get);
inline const uint8_t* av_side_data_of(const AVStream& stream, AVPacketSideDataType type) {
  const AVPacketSideData* entry =
      av_packet_side_data_get(stream.codecpar->coded_side_data, stream.codecpar->nb_coded_side_data, type);
  return entry != nullptr ? entry->data : nullptr;
}
#else
VERGENCE_FROM(Format, av_stream_get_side_data);
inline const uint8_t* av_side_data_of(const AVStream& stream, AVPacketSideDataType type) {
  return av_stream_get_side_data(&stream, type, nullptr);
}
#endif
#undef VERGENCE_FROM
// NOLINTEND(readability-identifier-naming,bugprone-macro-parentheses)

}  // namespace vergence
