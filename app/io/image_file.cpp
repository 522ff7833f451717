#include "app/io/image_file.h"

// OpenImageIO would set fmt up in its own way, without exceptions, if it came first.
#include <fmt/format.h>
// These must stay below it.
#include <OpenImageIO/filesystem.h>
#include <OpenImageIO/imageio.h>
#include <OpenImageIO/tiffutils.h>

#include <array>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "app/core/beside.h"
#include "app/io/orientation.h"

namespace vergence {
namespace {

/// OpenImageIO's names of the formats that we accept. Its other readers take videos, and develop raw photos.
constexpr std::array kImageFormats = {"png", "jpeg", "tiff",     "bmp", "openexr",
                                      "pnm", "webp", "jpeg2000", "hdr"};

/// Returns a reader for the file's content, whatever its name, or null if it is in none of the formats.
std::unique_ptr<OIIO::ImageInput> reader_for(const Path& path) {
  for (const char* format : kImageFormats) {
    auto reader = OIIO::ImageInput::create(format);
    if (reader && reader->valid_file(path.string())) return reader;
  }
  return nullptr;
}

[[noreturn]] void fail_to_decode(const Path& path, const std::string& cause) {
  fail_to_read(path,
               fmt::format("the image is truncated or damaged, or is of a kind that cannot be decoded ({})",
                           cause.substr(0, cause.find('\n'))));
}

/// Returns OpenCV's depth for the stored type, and the type to ask the reader for.
std::pair<int, OIIO::TypeDesc> depth_for(const OIIO::TypeDesc& stored) {
  using Type = OIIO::TypeDesc;
  for (const auto& [depth, type] : {std::pair{CV_8U, Type::UINT8},
                                    {CV_8S, Type::INT8},
                                    {CV_16U, Type::UINT16},
                                    {CV_16S, Type::INT16},
                                    {CV_32S, Type::INT32},
                                    {CV_64F, Type::DOUBLE}}) {
    if (stored == type) return {depth, type};
  }
  return {CV_32F, Type::FLOAT};
}

Orientation orientation_of(const Path& path, const OIIO::ImageInput& reader) {
  OIIO::ImageSpec spec = reader.spec();
  if (std::string_view(reader.format_name()) == "webp") {
    // OpenImageIO 2.4 finds a WebP's EXIF only behind a prefix that the format does not have.
    const std::string bytes = read_file(path);
    const size_t chunk = bytes.rfind("EXIF");
    if (chunk < bytes.size() - 16) OIIO::decode_exif(OIIO::string_view(bytes).substr(chunk + 8), spec);
  }
  const int tag = spec.get_int_attribute("Orientation", 1);
  return {tag >= 5 && tag <= 8, tag == 2 || tag == 3 || tag == 6 || tag == 7,
          tag == 3 || tag == 4 || tag == 7 || tag == 8};
}

/// Exchanges red and blue in place. It goes by rows, because a second image would cost a tenth of the
/// decoding.
void reverse_channels(cv::Mat& image) {
  if (image.channels() == 1) return;
  cv::Mat row;
  for (int y = 0; y < image.rows; ++y) {
    image.row(y).copyTo(row);
    cv::Mat target = image.row(y);
    if (image.depth() == CV_8U) {
      cv::cvtColor(row, target, cv::COLOR_RGB2BGR);  // It is quicker, but takes only some depths.
    } else {
      cv::mixChannels(row, target, {0, 2, 1, 1, 2, 0});
    }
  }
}

/// OpenImageIO 2.4 rescales PGM and PPM values, multiplies WebP by its alpha, and cuts to 8 bits the LogLuv
/// TIFFs in which OpenCV saves coloured floats.
bool would_change_values(const OIIO::ImageInput& reader) {
  const std::string_view format = reader.format_name();
  return format == "pnm" || format == "webp" || reader.spec().get_string_attribute("compression") == "sgilog";
}

cv::Mat decode_page(const Path& path, OIIO::ImageInput& reader, int page) {
  OIIO::ImageSpec spec;
  OIIO::ImageSpec options;
  options["oiio:UnassociatedAlpha"] = 1;  // Otherwise alpha would darken the colours.
  reader.threads(1);
  if (!reader.open(path.string(), spec, options) || !reader.seek_subimage(page, 0))
    fail_to_decode(path, reader.geterror());
  spec = reader.spec();
  const std::string problem = size_problem(spec.width, spec.height);
  if (!problem.empty()) fail_to_read(path, problem);
  if (spec.depth != 1 || spec.deep) fail_to_read(path, "it holds a volume, so save each slice as a page");

  if (page == 0 && would_change_values(reader)) {
    const cv::Mat image =
        cv::imread(path, cv::IMREAD_ANYDEPTH | cv::IMREAD_ANYCOLOR | cv::IMREAD_IGNORE_ORIENTATION);
    if (image.empty()) fail_to_decode(path, "its pixels end early");
    return orientation_of(path, reader).upright(image);
  }
  const int channels = spec.nchannels >= 3 ? 3 : 1;
  const auto [depth, type] = depth_for(spec.format);
  cv::Mat stored(spec.height, spec.width, CV_MAKETYPE(depth, channels));
  const bool is_read = reader.read_image(page, 0, 0, channels, type, stored.data);
  // libjpeg makes up what is missing, and only warns. It also warns of the padding that many webcams add.
  const std::string complaint = reader.geterror();
  if (!is_read || (!complaint.empty() && complaint.find("extraneous bytes") == std::string::npos))
    fail_to_decode(path, complaint);
  reverse_channels(stored);
  return orientation_of(path, reader).upright(stored);
}

/// OpenCV may be built without EXR, and writes it through a temporary file.
std::string encode_exr(const Path& path, const cv::Mat& image) {
  cv::Mat values;
  image.convertTo(values, CV_32F);
  reverse_channels(values);
  std::vector<unsigned char> bytes;
  OIIO::Filesystem::IOVecOutput memory(bytes);
  const auto writer = OIIO::ImageOutput::create("openexr", &memory);
  OIIO::ImageSpec spec(values.cols, values.rows, values.channels(), OIIO::TypeDesc::FLOAT);
  spec["DateTime"] = "";  // Equal maps should give equal files.
  if (!writer) fail_to_write(path, "this system's OpenImageIO has no EXR, so use .tiff");
  if (!writer->open("map.exr", spec) || !writer->write_image(spec.format, values.data) || !writer->close())
    fail_to_write(path, writer->geterror());
  return {bytes.begin(), bytes.end()};
}

}  // namespace

cv::Mat read_image(const Path& path, int page) {
  check_readable(path);
  const auto reader = reader_for(path);
  // OpenImageIO knows a WebP only when it is whole.
  if (!reader && cv::haveImageReader(path)) fail_to_decode(path, "its header cannot be read");
  if (!reader) fail_to_read(path, "it is not a PNG, JPEG, TIFF, PGM, PPM, BMP, WebP or EXR image");
  return decode_page(path, *reader, page);
}

int count_pages(const Path& path) {
  const auto reader = OIIO::ImageInput::create("tiff");
  OIIO::ImageSpec first;
  if (!reader->valid_file(path.string()) || !reader->open(path.string(), first)) return 1;
  // A smaller page is a preview. Reaching a page takes a walk over all before it, so the last one is
  // bisected.
  const auto has_page = [&](int page) {
    return reader->seek_subimage(page, 0) && reader->spec().roi().npixels() == first.roi().npixels();
  };
  constexpr int kMostPages = 1 << 20;
  int last = 0;
  for (int step = has_page(1) ? kMostPages / 2 : 0; step > 0; step /= 2) {
    if (has_page(last + step)) last += step;
  }
  return last + 1;
}

SharedPair read_stereo_pair(const Path& left, const Path& right) {
  auto right_image = start_beside([&] { return read_image(right, 0); });
  const cv::Mat left_image = read_image(left);
  SharedPair pair = make_stereo_pair(left_image, right_image.get(), {left, right});
  check_same_size(pair->left.size(), pair->right.size(), pair->files);
  return pair;
}

cv::Mat decode_jpeg(const Path& path, std::string_view bytes) {
  OIIO::Filesystem::IOMemReader memory(const_cast<char*>(bytes.data()), bytes.size());
  const auto reader = OIIO::ImageInput::create("jpeg");
  reader->set_ioproxy(&memory);
  return decode_page(path, *reader, 0);
}

std::string encode_image(const Path& path, const cv::Mat& image) {
  if (extension_of(path) == ".exr") return encode_exr(path, image);
  std::vector<uint8_t> bytes;
  // Unless it is told to compress nothing, OpenCV writes a TIFF of coloured floats as lossy LogLuv.
  const std::vector<int> options =
      image.type() == CV_32FC3 ? std::vector<int>{cv::IMWRITE_TIFF_COMPRESSION, 1} : std::vector<int>();
  try {
    if (cv::imencode(extension_of(path), image, bytes, options)) return {bytes.begin(), bytes.end()};
  } catch (const cv::Exception& error) {
    if (error.code == cv::Error::StsNoMem) fail_to_write(path, "there is too little memory");
  }
  fail_to_write(path, "this system's OpenCV cannot encode the image in this format");
}

}  // namespace vergence
