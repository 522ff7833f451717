#include "app/source/mpo_file.h"

#include <fmt/format.h>

#include "app/io/codecs/codecs.h"
#include "app/io/image_file.h"

namespace vergence {
namespace {

constexpr std::string_view kMpoSignature("MPF\0", 4);
constexpr size_t kMpoEntriesTag = 0xB002;
constexpr size_t kMpoTagBytes = 12;
constexpr size_t kMpoEntryBytes = 16;
constexpr size_t kMpoPreviewClass = 0x01;

struct MpoBytes {
  const Path& path;
  std::string_view bytes;
  bool is_little_endian = false;

  size_t number(size_t at, size_t length) const {
    if (at + length > bytes.size()) fail_to_read(path, "the MPO file is truncated or damaged");
    size_t value = 0;
    for (size_t i = 0; i < length; ++i) {
      value = value << 8 | static_cast<uint8_t>(bytes[at + (is_little_endian ? length - 1 - i : i)]);
    }
    return value;
  }
};

/// Steps from segment to segment, since the thumbnail in one of them may hold any bytes.
size_t mpo_index_start(const MpoBytes& file) {
  if (!file.bytes.starts_with("\xFF\xD8")) fail_to_read(file.path, "it is not an MPO file");
  constexpr size_t kApp2 = 0xFFE2;
  constexpr size_t kStartOfScan = 0xFFDA;
  for (size_t at = 2; file.number(at, 2) != kStartOfScan;) {
    const size_t length = file.number(at + 2, 2);
    if (file.number(at, 2) == kApp2 && file.bytes.substr(at + 4).starts_with(kMpoSignature)) return at + 8;
    at += 2 + length;
  }
  fail_to_read(file.path, "it has no MPO index, so it holds one view; use the camera's original file");
}

std::vector<size_t> mpo_view_starts(const Path& path, std::string_view bytes) {
  const size_t origin = mpo_index_start({path, bytes});
  const MpoBytes index{path, bytes.substr(origin), bytes.substr(origin).starts_with("II")};
  const size_t directory = index.number(4, 4);
  std::vector<size_t> starts;
  for (size_t i = 0; i < index.number(directory, 2); ++i) {
    const size_t tag = directory + 2 + i * kMpoTagBytes;
    if (index.number(tag, 2) != kMpoEntriesTag) continue;
    const size_t first = index.number(tag + 8, 4);
    const size_t end = first + index.number(tag + 4, 4);
    for (size_t entry = first; entry < end && starts.size() < 2; entry += kMpoEntryBytes) {
      if ((index.number(entry, 4) >> 16 & 0xFF) == kMpoPreviewClass) continue;
      // The image that holds the index has offset 0.
      const size_t offset = index.number(entry + 8, 4);
      starts.push_back(offset == 0 ? 0 : origin + offset);
    }
  }
  return starts;
}

}  // namespace

StoredViews read_mpo(const Path& path) {
  const std::string bytes = read_file(path);
  const std::vector<size_t> starts = mpo_view_starts(path, bytes);
  if (starts.size() < 2) fail_to_read(path, "its index lists only one view; use the camera's original file");
  if (std::max(starts[0], starts[1]) >= bytes.size())
    fail_to_read(path, "the MPO file is truncated or damaged");
  const cv::Mat left = codecs::decode_jpeg(path, std::string_view(bytes).substr(starts[0]));
  const cv::Mat right = codecs::decode_jpeg(path, std::string_view(bytes).substr(starts[1]));
  if (left.size() != right.size()) {
    fail_to_read(path, fmt::format("its images are {} and {}, so they are not a stereo pair",
                                   size_text(left.size()), size_text(right.size())));
  }
  return {left, right, {path, path}};
}

}  // namespace vergence
