#include <openjpeg.h>
#include <algorithm>
#include <memory>
#include <opencv2/imgproc.hpp>

#include "app/io/codecs/codecs.h"

namespace vergence::codecs {
namespace {

/// OpenJPEG reads only through callbacks.
struct Jpeg2000Source {
  std::string_view bytes;
  size_t place = 0;

  std::shared_ptr<opj_stream_t> stream() {
    std::shared_ptr<opj_stream_t> made(opj_stream_default_create(OPJ_TRUE), opj_stream_destroy);
    opj_stream_set_user_data(made.get(), this, nullptr);
    opj_stream_set_user_data_length(made.get(), bytes.size());
    opj_stream_set_read_function(made.get(), [](void* target, size_t count, void* user) {
      auto& self = *static_cast<Jpeg2000Source*>(user);
      if (self.place >= self.bytes.size()) return SIZE_MAX;
      count = self.bytes.copy(static_cast<char*>(target), count, self.place);
      self.place += count;
      return count;
    });
    opj_stream_set_skip_function(made.get(), [](OPJ_OFF_T count, void* user) {
      static_cast<Jpeg2000Source*>(user)->place += count;
      return count;
    });
    opj_stream_set_seek_function(made.get(), [](OPJ_OFF_T to, void* user) {
      static_cast<Jpeg2000Source*>(user)->place = to;
      return OPJ_TRUE;
    });
    return made;
  }
};

cv::Mat plane_of_component(const opj_image_comp_t& component, cv::Size size, int bits) {
  cv::Mat1i values(static_cast<int>(component.h), static_cast<int>(component.w), component.data);
  const int stored_bits = static_cast<int>(component.prec);
  const uint32_t offset = component.sgnd != 0 ? 1U << (stored_bits - 1) : 0;
  for (int& value : values) value = static_cast<int>(widen_bits(value + offset, stored_bits, bits));
  cv::Mat plane;
  values.convertTo(plane, bits == 8 ? CV_8U : CV_16U);
  cv::resize(plane, plane, size, 0, 0, cv::INTER_NEAREST);
  return plane;
}

}  // namespace

cv::Mat decode_jpeg2000(const Path& path, std::string_view bytes) {
  Jpeg2000Source source{bytes};
  const std::shared_ptr<opj_stream_t> stream = source.stream();
  const std::shared_ptr<opj_codec_t> codec(
      opj_create_decompress(bytes.front() == 0 ? OPJ_CODEC_JP2 : OPJ_CODEC_J2K), opj_destroy_codec);
  opj_dparameters_t options;
  opj_set_default_decoder_parameters(&options);
  opj_setup_decoder(codec.get(), &options);
  opj_image_t* header = nullptr;
  const bool has_header = opj_read_header(stream.get(), codec.get(), &header) != 0;
  const std::shared_ptr<opj_image_t> stored(header, opj_image_destroy);
  if (!has_header) fail_to_decode(path, "its header cannot be read");
  cv::Mat image = allocate_image(path, stored->comps[0].w, stored->comps[0].h, CV_8U);
  if (opj_decode(codec.get(), stream.get(), stored.get()) == 0) fail_to_decode(path, kEndsEarly);
  std::vector<cv::Mat> planes(stored->numcomps >= 3 ? 3 : 1);
  for (size_t i = 0; i < planes.size(); ++i) {
    if (stored->comps[i].data == nullptr) fail_to_decode(path, kEndsEarly);
    planes[i] = plane_of_component(stored->comps[i], image.size(), stored->comps[0].prec <= 8 ? 8 : 16);
  }
  const bool is_ycbcr = planes.size() == 3 && stored->color_space == OPJ_CLRSPC_SYCC;
  std::reverse(planes.begin() + (is_ycbcr ? 1 : 0), planes.end());
  cv::merge(planes, image);
  if (is_ycbcr) cv::cvtColor(image, image, cv::COLOR_YCrCb2BGR);
  return image;
}

}  // namespace vergence::codecs
