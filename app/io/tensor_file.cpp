#include "app/io/tensor_file.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstring>
#include <opencv2/core.hpp>

namespace vergence {

TensorFile::TensorFile(Path path, std::string_view bytes) : path_(std::move(path)) {
  uint64_t header_bytes = 0;
  if (bytes.size() <= sizeof(header_bytes) || bytes[sizeof(header_bytes)] != '{')
    refuse("it is not a safetensors file");
  std::memcpy(&header_bytes, bytes.data(), sizeof(header_bytes));
  bytes.remove_prefix(sizeof(header_bytes));
  if (header_bytes > bytes.size()) refuse("it ends within its header");
  header_ = nlohmann::json::parse(bytes.substr(0, header_bytes));
  metadata_ = header_.value("__metadata__", metadata_);
  header_.erase("__metadata__");
  data_ = bytes.substr(header_bytes);
}

std::string TensorFile::note(const std::string& key) const {
  return metadata_.value(key, "");
}

TensorFile::Shape TensorFile::shape(const std::string& name) const {
  if (!has(name)) refuse(fmt::format("it has no tensor '{}'", name));
  const nlohmann::json& sides = header_[name].at("shape");
  if (!std::ranges::all_of(sides, &nlohmann::json::is_number_integer))
    refuse(fmt::format("the shape of '{}' is not whole numbers", name));
  return sides;
}

std::vector<float> TensorFile::take(const std::string& name, const Shape& wanted) {
  if (shape(name) != wanted) {
    refuse(fmt::format("'{}' has the shape [{}], and not [{}]", name, fmt::join(shape(name), ","),
                       fmt::join(wanted, ",")));
  }
  const std::string type = header_[name].at("dtype");
  if (type != "F16" && type != "F32") refuse(fmt::format("'{}' is neither F16 nor F32", name));
  int count = 1;
  for (const int64_t side : wanted) count *= static_cast<int>(side);
  cv::Mat stored(1, count, type == "F16" ? CV_16F : CV_32F);
  const nlohmann::json& offsets = header_[name].at("data_offsets");
  if (!std::ranges::all_of(offsets, &nlohmann::json::is_number_unsigned))
    refuse(fmt::format("the offsets of '{}' are not whole numbers", name));
  const std::array<uint64_t, 2> span = offsets;
  if (span[0] > span[1] || span[1] - span[0] != count * stored.elemSize())
    refuse(fmt::format("the bytes of '{}' do not fit its shape", name));
  if (span[1] > data_.size()) refuse(fmt::format("it ends within '{}'", name));
  std::memcpy(stored.data, data_.data() + span[0], span[1] - span[0]);

  std::vector<float> floats;
  stored.convertTo(floats, CV_32F);
  constexpr double kBeyondHalves = 65505;
  if (!cv::checkRange(floats, true, nullptr, -kBeyondHalves, kBeyondHalves))
    refuse(fmt::format("'{}' holds a value that is too large, or not a number", name));
  header_.erase(name);
  return floats;
}

void TensorFile::expect_all_taken() const {
  if (!header_.empty())
    refuse(fmt::format("it has more tensors than its layers use, such as '{}'", header_.begin().key()));
}

}  // namespace vergence
