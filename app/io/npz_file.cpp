#include "app/io/npz_file.h"

#include <minizip/unzip.h>

#include <array>
#include <fstream>
#include <memory>

namespace vergence {
namespace {

constexpr const char* kDamagedNpz = "it is cut short, or is not an archive from numpy.savez";
constexpr size_t kMostNpzEntries = 1000;
constexpr uintmax_t kLargestNpzEntry = 1 << 29;

/// The entry grows as it is unpacked, so that a false size in the archive allocates nothing.
std::string unpack_npz_entry(const Path& path, void* archive, unz64_file_pos position, uintmax_t size) {
  if (size > kLargestNpzEntry) fail_to_read(path, "one of its arrays is larger than 512 MiB");
  if (unzGoToFilePos64(archive, &position) != UNZ_OK || unzOpenCurrentFile(archive) != UNZ_OK)
    fail_to_read(path, kDamagedNpz);
  std::string bytes;
  std::array<char, 1 << 14> block{};
  for (int count = 0;
       bytes.size() < size && (count = unzReadCurrentFile(archive, block.data(), block.size())) > 0;)
    bytes.append(block.data(), count);
  if (unzCloseCurrentFile(archive) != UNZ_OK || bytes.size() != size) fail_to_read(path, kDamagedNpz);
  return bytes;
}

/// minizip-ng opens a file that was cut short, with the arrays that are left.
bool has_zip_directory(const Path& path) {
  constexpr size_t kLongestEnd = 22 + UINT16_MAX;
  const size_t size = check_readable(path);
  std::string end(std::min(size, kLongestEnd), '\0');
  std::ifstream(path, std::ios::binary)
      .seekg(-std::ssize(end), std::ios::end)
      .read(end.data(), std::ssize(end));
  return end.find("PK\5\6") != std::string::npos;
}

}  // namespace

std::vector<NpzEntry> list_npz(const Path& path) {
  std::error_code error;
  if (!std::filesystem::exists(std::filesystem::status(path, error))) fail_to_read(path, error);
  const std::shared_ptr<void> archive(unzOpen64(path.c_str()), unzClose);
  if (!archive || !has_zip_directory(path)) fail_to_read(path, kDamagedNpz);
  std::vector<NpzEntry> entries;
  for (int status = unzGoToFirstFile(archive.get()); status != UNZ_END_OF_LIST_OF_FILE;
       status = unzGoToNextFile(archive.get())) {
    unz_file_info64 info{};
    unz64_file_pos position{};
    std::array<char, 256> name{};
    if (status != UNZ_OK || unzGetFilePos64(archive.get(), &position) != UNZ_OK ||
        unzGetCurrentFileInfo64(archive.get(), &info, name.data(), name.size() - 1, nullptr, 0, nullptr, 0) !=
            UNZ_OK) {
      fail_to_read(path, kDamagedNpz);
    }
    if (entries.size() == kMostNpzEntries) fail_to_read(path, "it holds more than 1000 arrays");
    const uintmax_t size = info.uncompressed_size;
    entries.push_back({Path(name.data()).stem(), size,
                       [=] { return unpack_npz_entry(path, archive.get(), position, size); }});
  }
  return entries;
}

}  // namespace vergence
