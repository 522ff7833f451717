#include "app/io/npy_file.h"

#include <fmt/format.h>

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

/// Rows and columns. Networks save their maps with further axes of length 1.
std::vector<double> npy_shape(const Path& path, const std::string& tuple) {
  std::vector<double> shape;
  std::istringstream lengths(tuple);
  for (std::string text; std::getline(lengths, text, ',');) {
    const std::optional<double> length = parse_number(text);
    if (!length) fail_to_read(path, kDamagedNpy);
    shape.push_back(*length);
  }
  while (shape.size() > 2 && shape.front() == 1) shape.erase(shape.begin());
  while (shape.size() > 2 && shape.back() == 1) shape.pop_back();
  if (shape.size() != 2)
    fail_to_read(path, fmt::format("its shape is ({}), so save one map of rows and columns", tuple));
  return shape;
}

int npy_depth(const Path& path, const std::string& description) {
  static const std::map<std::string, int> depths = {{"f2", CV_16F}, {"f4", CV_32F}, {"f8", CV_64F},
                                                    {"b1", CV_8U},  {"u1", CV_8U},  {"u2", CV_16U},
                                                    {"i2", CV_16S}, {"i4", CV_32S}};
  const auto found = description.empty() ? depths.end() : depths.find(description.substr(1));
  if (found == depths.end())
    fail_to_read(path, fmt::format("its type is '{}', so save it as float32", description));
  return found->second;
}

}  // namespace

bool is_npy(std::string_view bytes) {
  return bytes.starts_with(kNpyMagic);
}

cv::Mat decode_npy(const Path& path, std::string_view bytes) {
  if (!is_npy(bytes)) fail_to_read(path, "it is not an NPY file");
  const std::string_view header = take_npy_header(path, bytes);
  const std::string description = npy_entry(path, header, "descr", "'\"", "'\"");
  const bool is_by_column = npy_entry(path, header, "fortran_order", ":", ",}") == "True";
  const std::vector<double> shape = npy_shape(path, npy_entry(path, header, "shape", "(", ")"));

  const RawGrid grid{shape[is_by_column ? 0 : 1], shape[is_by_column ? 1 : 0], npy_depth(path, description),
                     description.starts_with('>') ? std::endian::big : std::endian::little};
  cv::Mat values = decode_raw_grid(path, grid, bytes);
  if (is_by_column) values = values.t();
  if (description.ends_with("b1")) values = values != 0;
  return values;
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
