#include "app/io/npy_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <opencv2/core.hpp>
#include <sstream>

#include "app/core/numbers.h"
#include "app/io/raw_grid.h"

namespace vergence {
namespace {

constexpr std::string_view kNpyMagic = "\x93NUMPY";
constexpr const char* kDamagedNpy = "its NPY header is damaged";

/// Removes everything before the values from `bytes`, and gives the Python dictionary in it.
std::string_view take_npy_header(const Path& path, std::string_view& bytes) {
  constexpr size_t kLengthAt = 8;
  if (bytes.size() < kLengthAt + 4) fail_to_read(path, kDamagedNpy);
  const size_t start = kLengthAt + (bytes[kNpyMagic.size()] == 1 ? 2 : 4);
  size_t length = 0;
  for (size_t at = start; at > kLengthAt; --at) length = length << 8 | static_cast<uint8_t>(bytes[at - 1]);
  if (start + length > bytes.size()) fail_to_read(path, kDamagedNpy);
  const std::string_view header = bytes.substr(start, length);
  bytes.remove_prefix(start + length);
  return header;
}

/// What follows the key, between the first of `openers` and the next of `closers`.
std::string npy_entry(const Path& path, std::string_view header, std::string_view key,
                      std::string_view openers, std::string_view closers) {
  const size_t start = header.find_first_of(openers, header.find(':', header.find(key)));
  const size_t end = start == std::string_view::npos ? start : header.find_first_of(closers, start + 1);
  if (end == std::string_view::npos) fail_to_read(path, kDamagedNpy);
  return std::string(trimmed(header.substr(start + 1, end - start - 1)));
}

struct NpyHeader {
  std::string description;
  bool is_by_column;
  std::string shape_text;
  std::vector<double> shape{};
};

/// Removes the header from `bytes`, which leaves the values.
NpyHeader parse_npy_header(const Path& path, std::string_view& bytes) {
  if (!is_npy(bytes)) fail_to_read(path, "it is not an NPY file");
  const std::string_view text = take_npy_header(path, bytes);
  NpyHeader header{npy_entry(path, text, "descr", "'\"", "'\""),
                   npy_entry(path, text, "fortran_order", ":", ",}") == "True",
                   npy_entry(path, text, "shape", "(", ")")};
  std::istringstream lengths(header.shape_text);
  for (std::string item; std::getline(lengths, item, ',');) {
    if (item.ends_with('L')) item.pop_back();  // Python 2 marks long integers.
    const std::optional<double> length = parse_number(item);
    if (!length) fail_to_read(path, kDamagedNpy);
    header.shape.push_back(*length);
  }
  return header;
}

int npy_depth(const Path& path, const std::string& description) {
  static const std::map<std::string, int> depths = {{"f2", CV_16F}, {"f4", CV_32F}, {"f8", CV_64F},
                                                    {"b1", CV_8U},  {"u1", CV_8U},  {"u2", CV_16U},
                                                    {"i2", CV_16S}, {"i4", CV_32S}, {"u4", CV_32S}};
  const auto found = description.empty() ? depths.end() : depths.find(description.substr(1));
  if (found == depths.end())
    fail_to_read(path, fmt::format("its type is '{}', so save it as float32", description));
  return found->second;
}

/// The shape must be one of rows and columns.
cv::Mat decode_npy_grid(const Path& path, const NpyHeader& header, int channels, std::string_view bytes) {
  const std::string& description = header.description;
  const std::endian order = description.starts_with('>') ? std::endian::big : std::endian::little;
  // OpenCV has no 64-bit integers, so they are read as two halves.
  const bool is_wide = description.ends_with("i8") || description.ends_with("u8");
  const int type = is_wide ? CV_32SC(2 * channels) : CV_MAKETYPE(npy_depth(path, description), channels);
  cv::Mat values = decode_raw_grid(
      path,
      {header.shape[header.is_by_column ? 0 : 1], header.shape[header.is_by_column ? 1 : 0], type, order},
      bytes);
  if (is_wide) {
    cv::Mat low_halves;
    cv::extractChannel(values.reshape(2), low_halves, order == std::endian::big ? 1 : 0);
    values = low_halves.reshape(channels);
  }
  if (header.is_by_column) values = values.t();
  if (description.ends_with("b1")) values = values != 0;
  return values;
}

}  // namespace

bool is_npy(std::string_view bytes) {
  return bytes.starts_with(kNpyMagic);
}

cv::Mat decode_npy(const Path& path, std::string_view bytes) {
  NpyHeader header = parse_npy_header(path, bytes);
  // Networks save their maps with further axes of length 1.
  std::vector<double>& shape = header.shape;
  while (shape.size() > 2 && shape.front() == 1) shape.erase(shape.begin());
  while (shape.size() > 2 && shape.back() == 1) shape.pop_back();
  if (shape.size() != 2)
    fail_to_read(path,
                 fmt::format("its shape is ({}), so save one map of rows and columns", header.shape_text));
  return decode_npy_grid(path, header, 1, bytes);
}

cv::Mat decode_npy_array(const Path& path, std::string_view bytes) {
  NpyHeader header = parse_npy_header(path, bytes);
  std::vector<double>& shape = header.shape;
  std::erase(shape, 1);
  while (shape.size() < 2) shape.insert(shape.begin(), 1);
  const bool has_points = shape.size() == 3 && shape.back() == 2 && !header.is_by_column;
  if (std::ranges::count(shape, 0) > 0 || (shape.size() > 2 && !has_points)) return {};
  return decode_npy_grid(path, header, has_points ? 2 : 1, bytes);
}

char npy_kind(const Path& path, std::string_view bytes) {
  const std::string description = parse_npy_header(path, bytes).description;
  // A record's description begins with a field's name, and not with a byte order.
  return description.size() >= 2 && description.find_first_of("<>|=") == 0 ? description[1] : 'V';
}

std::string decode_npy_text(const Path& path, std::string_view bytes) {
  parse_npy_header(path, bytes);
  std::string text(bytes);
  std::erase(text, '\0');
  return text;
}

std::string encode_npy(const cv::Mat1f& values) {
  // The values start at a multiple of 64 bytes, and every size within our limits fits before the second.
  constexpr size_t kValuesAt = 128;
  std::string bytes(kNpyMagic);
  bytes += {1, 0, static_cast<char>(kValuesAt - kNpyMagic.size() - 4), 0};
  bytes += fmt::format("{{'descr': '<f4', 'fortran_order': False, 'shape': ({}, {}), }}", values.rows,
                       values.cols);
  bytes.resize(kValuesAt, ' ');
  bytes.back() = '\n';
  for (int y = 0; y < values.rows; ++y) bytes.append(values.ptr<char>(y), values.cols * sizeof(float));
  return bytes;
}

}  // namespace vergence
