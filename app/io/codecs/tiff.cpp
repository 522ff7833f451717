#include <tiffio.h>

#include <algorithm>
#include <array>
#include <memory>
#include <opencv2/imgproc.hpp>
#include <sstream>
#include <tiffio.hxx>

#include "app/io/codecs/codecs.h"

namespace vergence::codecs {
namespace {

class TiffFile {
 public:
  explicit TiffFile(const Path& path) : path_(path) {
    const std::shared_ptr<TIFFOpenOptions> options(TIFFOpenOptionsAlloc(), TIFFOpenOptionsFree);
    const auto note = [](TIFF*, void* complaint, const char*, const char* format, va_list values) {
      if (complaint != nullptr) std::vsnprintf(static_cast<char*>(complaint), kComplaintSize, format, values);
      return 1;
    };
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), note, complaint_.data());
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), note, nullptr);
    // Unmapped, a file that shrinks meanwhile gives an error and no signal.
    tiff_.reset(TIFFOpenExt(path.c_str(), "rm", options.get()));
  }

  /// Goes to the page, and returns its number of pixels, or 0 if there is none.
  uint64_t turn_to(int page) {
    if (!tiff_ || (page > 0 && TIFFSetDirectory(tiff_.get(), page) == 0)) return 0;
    return uint64_t{field<uint32_t>(TIFFTAG_IMAGEWIDTH)} * field<uint32_t>(TIFFTAG_IMAGELENGTH);
  }

  cv::Mat read(int page) {
    require(turn_to(page) > 0);
    if (field<uint32_t>(TIFFTAG_IMAGEDEPTH) > 1)
      fail_to_read(path_, "it holds a volume, so save each slice as a page");
    return upright_by_tag(read_as_stored(), field(TIFFTAG_ORIENTATION));
  }

 private:
  static constexpr size_t kComplaintSize = 200;

  template <class Value = uint16_t>
  Value field(uint32_t tag) const {
    Value value = 0;
    TIFFGetFieldDefaulted(tiff_.get(), tag, &value);
    return value;
  }

  void require(bool has_succeeded) const {
    if (!has_succeeded) fail_to_decode(path_, complaint_[0] != 0 ? complaint_.data() : kEndsEarly);
  }

  cv::Mat allocate(int type) const {
    return allocate_image(path_, field<uint32_t>(TIFFTAG_IMAGEWIDTH), field<uint32_t>(TIFFTAG_IMAGELENGTH),
                          type);
  }

  cv::Mat read_as_stored() {
    const int colors = field(TIFFTAG_PHOTOMETRIC);
    const bool is_logarithmic = colors == PHOTOMETRIC_LOGLUV || colors == PHOTOMETRIC_LOGL;
    if (is_logarithmic) TIFFSetField(tiff_.get(), TIFFTAG_SGILOGDATAFMT, SGILOGDATAFMT_FLOAT);
    if (colors == PHOTOMETRIC_YCBCR || colors == PHOTOMETRIC_CIELAB ||
        field(TIFFTAG_COMPRESSION) == COMPRESSION_OJPEG)
      return read_converted();
    cv::Mat samples = read_samples(colors != PHOTOMETRIC_PALETTE);
    if (colors == PHOTOMETRIC_PALETTE) return through_palette(with_channels_reversed(samples));
    if (colors == PHOTOMETRIC_LOGLUV && samples.type() == CV_32FC3)
      cv::cvtColor(samples, samples, cv::COLOR_XYZ2RGB);
    if (colors == PHOTOMETRIC_MINISWHITE && samples.depth() == CV_8U) samples = ~samples;
    if (colors != PHOTOMETRIC_SEPARATED || (samples.type() != CV_8UC4 && samples.type() != CV_16UC4))
      return with_channels_reversed(samples);
    return bgr_from_inverted_cmyk(~samples);
  }

  cv::Mat read_converted() {
    cv::Mat rgba = allocate(CV_8UC4);
    require(TIFFReadRGBAImageOriented(tiff_.get(), rgba.cols, rgba.rows, rgba.ptr<uint32_t>(),
                                      field(TIFFTAG_ORIENTATION), 1) != 0);
    return with_channels_reversed(rgba);
  }

  cv::Mat through_palette(const cv::Mat& indices) const {
    uint16_t* red = nullptr;
    uint16_t* green = nullptr;
    uint16_t* blue = nullptr;
    require((indices.type() == CV_8U || indices.type() == CV_16U) &&
            TIFFGetField(tiff_.get(), TIFFTAG_COLORMAP, &red, &green, &blue) != 0);
    cv::Mat3b image = allocate(CV_8UC3);
    const cv::Mat1w wide = indices;
    std::transform(wide.begin(), wide.end(), image.begin(),
                   [&](uint16_t i) { return cv::Vec3b(blue[i] / 257, green[i] / 257, red[i] / 257); });
    return image;
  }

  /// Returns a strip or a tile of samples that do not fill whole words, in the next larger word.
  static cv::Mat unpack(const cv::Mat1b& block, int count, int bits, bool stretches) {
    const int word = bits < 8 ? 8 : bits < 16 ? 16 : 32;
    cv::Mat1i values(block.rows, count);
    for (int y = 0; y < block.rows; ++y) {
      for (int x = 0; x < count; ++x) {
        uint64_t value = 0;
        for (int bit = x * bits; bit < (x + 1) * bits; ++bit)
          value = value << 1 | (block(y, bit / 8) >> (7 - bit % 8) & 1);
        values(y, x) =
            static_cast<int>(stretches ? value * ((1ULL << word) - 1) / ((1ULL << bits) - 1) : value);
      }
    }
    cv::Mat words;
    values.convertTo(words, word == 8 ? CV_8U : word == 16 ? CV_16U : CV_32S);
    return words;
  }

  int stored_depth(int bits) const {
    const int format = field(TIFFTAG_SAMPLEFORMAT);
    const bool is_float = format == SAMPLEFORMAT_IEEEFP;
    const bool is_signed = format == SAMPLEFORMAT_INT;
    if (is_float ? bits != 16 && bits != 32 && bits != 64 : bits < 1 || bits > 32)
      fail_to_decode(path_, "its samples are of an unknown kind");
    if (is_float) return bits == 16 ? CV_16U : bits == 32 ? CV_32F : CV_64F;
    return bits <= 8    ? (is_signed && bits == 8 ? CV_8S : CV_8U)
           : bits <= 16 ? (is_signed && bits == 16 ? CV_16S : CV_16U)
                        : CV_32S;
  }

  /// Returns up to four samples of each pixel, from strips or tiles, which hold them together or in planes.
  cv::Mat read_samples(bool stretches) {
    TIFF* tiff = tiff_.get();
    const int bits = field(TIFFTAG_BITSPERSAMPLE);
    const int samples = field(TIFFTAG_SAMPLESPERPIXEL);
    const int together = field(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE ? 1 : samples;
    const int depth = stored_depth(bits);
    require(samples > 0 && together <= 64);
    cv::Mat image = allocate(CV_MAKETYPE(depth, std::min(samples, 4)));
    const bool is_tiled = TIFFIsTiled(tiff) != 0;
    const cv::Size size = !is_tiled
                              ? cv::Size(image.cols, static_cast<int>(std::min<uint32_t>(
                                                         field<uint32_t>(TIFFTAG_ROWSPERSTRIP), image.rows)))
                              : allocate_image(path_, field<uint32_t>(TIFFTAG_TILEWIDTH),
                                               field<uint32_t>(TIFFTAG_TILELENGTH), CV_8U)
                                    .size();
    const int count = size.width * together;
    cv::Mat1b block(size.height, (count * bits + 7) / 8);
    require(!block.empty());
    for (int first = 0; first < image.channels(); first += together) {
      std::vector<int> routes;
      for (int i = 0; i < together && first + i < image.channels(); ++i)
        routes.insert(routes.end(), {i, first + i});
      for (int y = 0; y < image.rows; y += size.height) {
        for (int x = 0; x < image.cols; x += size.width) {
          cv::Mat target = image(cv::Rect({x, y}, size) & cv::Rect({}, image.size()));
          const auto bytes = static_cast<tmsize_t>(block.step * (is_tiled ? size.height : target.rows));
          require(bytes ==
                  (is_tiled
                       ? TIFFReadEncodedTile(tiff, TIFFComputeTile(tiff, x, y, 0, first), block.data, bytes)
                       : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, y, first), block.data, bytes)));
          const bool is_whole = static_cast<int>(image.elemSize1()) * 8 == bits;
          const cv::Mat values = is_whole ? cv::Mat(size.height, count, depth, block.data)
                                          : unpack(block, count, bits, stretches);
          cv::mixChannels(values.reshape(together)(cv::Rect({}, target.size())), target, routes);
        }
      }
    }
    return in_common_depth(image);
  }

  /// Half floats and unsigned words of 32 bits become floats, the latter from 0 to 1.
  cv::Mat in_common_depth(const cv::Mat& image) const {
    const int format = field(TIFFTAG_SAMPLEFORMAT);
    cv::Mat floats;
    if (image.depth() == CV_16U && format == SAMPLEFORMAT_IEEEFP) {
      cv::Mat(image.size(), CV_16FC(image.channels()), image.data).convertTo(floats, CV_32F);
      return floats;
    }
    if (image.depth() != CV_32S || format == SAMPLEFORMAT_INT) return image;
    floats.create(image.size(), CV_32FC(image.channels()));
    const auto* words = image.ptr<uint32_t>();
    std::transform(words, words + image.total() * image.channels(), floats.ptr<float>(),
                   [](uint32_t word) { return static_cast<float>(word) / 0x1p32F; });
    return floats;
  }

  const Path& path_;
  std::array<char, kComplaintSize> complaint_{};
  std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff_{nullptr, TIFFClose};
};

}  // namespace

cv::Mat read_tiff(const Path& path, int page) {
  return TiffFile(path).read(page);
}

int count_tiff_pages(const Path& path) {
  TiffFile file(path);
  const uint64_t pixels = file.turn_to(0);
  // A smaller page is a preview. Reaching a page takes a walk over all before it, so the last one is
  // bisected.
  const auto has_page = [&](int page) { return pixels > 0 && file.turn_to(page) == pixels; };
  constexpr int kMostPages = 1 << 20;
  int last = 0;
  for (int step = has_page(1) ? kMostPages / 2 : 0; step > 0; step /= 2) {
    if (has_page(last + step)) last += step;
  }
  return last + 1;
}

std::string encode_tiff(const Path& path, const cv::Mat& image) {
  cv::Mat samples = with_channels_reversed(image).clone();
  const bool is_float = samples.depth() == CV_32F;
  std::ostringstream stream;
  {
    const std::shared_ptr<TIFF> tiff(TIFFStreamOpen(path.c_str(), &stream), TIFFClose);
    for (const auto& [tag, value] : std::initializer_list<std::pair<uint32_t, int>>{
             {TIFFTAG_IMAGEWIDTH, samples.cols},
             {TIFFTAG_IMAGELENGTH, samples.rows},
             {TIFFTAG_SAMPLESPERPIXEL, samples.channels()},
             {TIFFTAG_BITSPERSAMPLE, 8 * samples.elemSize1()},
             {TIFFTAG_SAMPLEFORMAT, is_float ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT},
             {TIFFTAG_PHOTOMETRIC, samples.channels() == 1 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB},
             {TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG},
             {TIFFTAG_ROWSPERSTRIP, 16},
             {TIFFTAG_COMPRESSION, is_float ? COMPRESSION_NONE : COMPRESSION_LZW}})
      TIFFSetField(tiff.get(), tag, value);
    if (!is_float) TIFFSetField(tiff.get(), TIFFTAG_PREDICTOR, PREDICTOR_HORIZONTAL);
    for (int y = 0; y < samples.rows; ++y) {
      if (TIFFWriteScanline(tiff.get(), samples.ptr(y), y, 0) < 0)
        fail_to_write(path, "there is too little memory");
    }
  }
  return std::move(stream).str();
}

}  // namespace vergence::codecs
