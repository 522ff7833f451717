#include "app/io/files.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <memory>
#include <random>
#include <set>

#include "app/core/words.h"
#include "gpu/runtime/error.h"

namespace vergence {
namespace {

namespace fs = std::filesystem;

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

std::error_code last_system_error() {
  return {errno, std::generic_category()};
}

}  // namespace

std::string extension_of(const Path& path) {
  return case_folded(path.extension().string());
}

bool is_existing_file(const Path& path) {
  std::error_code error;
  return fs::is_regular_file(path, error);
}

bool is_existing_folder(const Path& path) {
  std::error_code error;
  return fs::is_directory(path, error);
}

void fail_to_read(const Path& path, const std::string& cause, const Remedies& remedies) {
  // An address may hold a password.
  if (path.native().find("://") != std::string::npos)
    throw Error(fmt::format("Cannot read an address in place of a file: {}.", cause), remedies);
  throw Error(fmt::format("Cannot read {}: {}.", in_quotes(path), cause), remedies);
}

void fail_to_write(const Path& path, const std::string& cause, const Remedies& remedies) {
  throw Error(fmt::format("Cannot write {}: {}.", in_quotes(path), cause), remedies);
}

void fail_to_read(const Path& path, const std::error_code& cause) {
  fail_to_read(path, case_folded(cause.message()));
}

void fail_to_write(const Path& path, const std::error_code& cause) {
  fail_to_write(path, case_folded(cause.message()));
}

Path with_links_followed(const Path& path) {
  std::error_code error;
  const Path real = fs::weakly_canonical(fs::absolute(path, error), error);
  return error ? path : real;
}

Path absolute_path(const Path& path) {
  std::error_code error;
  const Path whole = fs::absolute(path, error).lexically_normal();
  return whole.has_filename() ? whole : whole.parent_path();
}

void make_folder(const Path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) fail_to_write(folder, error);
}

Path temporary_beside(const Path& target) {
  return target.parent_path() / fmt::format(".vergence-{}.tmp", std::random_device()());
}

size_t check_readable(const Path& path) {
  std::error_code error;
  const auto size = fs::file_size(path, error);
  if (error == std::errc::is_a_directory) fail_to_read(path, "it is a folder, not a file");
  if (error) fail_to_read(path, error);
  if (size == 0) fail_to_read(path, "the file is empty");
  if (access(path.c_str(), R_OK) != 0) fail_to_read(path, last_system_error());
  return size;
}

std::string read_file(const Path& path) {
  const size_t size = check_readable(path);
  if (size > INT32_MAX) fail_to_read(path, "it is larger than 2 GiB");

  const File file(std::fopen(path.c_str(), "rb"));
  std::string bytes(size, '\0');
  if (!file || std::fread(bytes.data(), 1, size, file.get()) != size) fail_to_read(path, last_system_error());
  return bytes;
}

void check_outputs(const std::vector<Path>& outputs, const std::vector<Path>& inputs) {
  std::set<Path> sources;
  for (const Path& input : inputs) sources.insert(with_links_followed(input));
  std::set<Path> targets;
  for (const Path& output : outputs) {
    const Path target = with_links_followed(output);
    std::error_code error;
    if (sources.contains(target)) fail_to_write(output, "it is one of the inputs");
    if (!targets.insert(target).second) fail_to_write(output, "two outputs have this name");
    if (!fs::is_directory(target.parent_path(), error)) fail_to_write(output, "its folder does not exist");
    const bool exists = fs::exists(target, error);
    if (exists && !fs::is_regular_file(target, error)) fail_to_write(output, "it is a folder or a device");
    if (access(target.parent_path().c_str(), W_OK) != 0 || (exists && access(target.c_str(), W_OK) != 0)) {
      fail_to_write(output, last_system_error());
    }
  }
}

void write_temporary(const Path& temporary, const Path& target, const std::string& bytes) {
  const File file(std::fopen(temporary.c_str(), "wbx"));
  if (!file) fail_to_write(target, last_system_error());
  if (std::fwrite(bytes.data(), 1, bytes.size(), file.get()) != bytes.size() ||
      std::fflush(file.get()) != 0 || fsync(fileno(file.get())) != 0) {
    const std::error_code cause = last_system_error();
    unlink(temporary.c_str());
    fail_to_write(target, cause);
  }
}

OutputFiles::~OutputFiles() {
  for (const Pending& file : pending_) unlink(file.temporary.c_str());
}

void OutputFiles::add(const Path& path, const std::string& bytes) {
  check_outputs({path});
  const Path target = with_links_followed(path);
  const Path temporary = temporary_beside(target);
  write_temporary(temporary, path, bytes);
  pending_.push_back({temporary, target});
}

void OutputFiles::commit() {
  for (const Pending& file : pending_) {
    if (std::rename(file.temporary.c_str(), file.target.c_str()) != 0) {
      fail_to_write(file.target, last_system_error());
    }
  }
  pending_.clear();
}

void write_file(const Path& path, const std::string& bytes) {
  OutputFiles files;
  files.add(path, bytes);
  files.commit();
}

}  // namespace vergence
