#include <webp/decode.h>

#include "app/io/codecs/codecs.h"

namespace vergence::codecs {

cv::Mat decode_webp(const Path& path, std::string_view bytes) {
  const auto* data = reinterpret_cast<const uint8_t*>(bytes.data());
  int width = 0;
  int height = 0;
  if (WebPGetInfo(data, bytes.size(), &width, &height) == 0)
    fail_to_decode(path, "its header cannot be read");
  cv::Mat image = allocate_image(path, width, height, CV_8UC3);
  if (WebPDecodeBGRInto(data, bytes.size(), image.data, 3 * image.total(), 3 * width) == nullptr)
    fail_to_decode(path, kEndsEarly);
  // The chunk comes after the pixels.
  const size_t chunk = bytes.rfind("EXIF");
  return chunk < bytes.size() - 16 ? upright_by_exif(image, bytes.substr(chunk + 8)) : image;
}

}  // namespace vergence::codecs
