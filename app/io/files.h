#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "app/core/path.h"
#include "gpu/runtime/error.h"

namespace vergence {

/// Returns the extension in lower case, with its dot.
std::string extension_of(const Path& path);

bool is_existing_file(const Path& path);
bool is_existing_folder(const Path& path);

/// Throws "Cannot read 'path': cause."
[[noreturn]] void fail_to_read(const Path& path, const std::string& cause, const Remedies& remedies = {});
[[noreturn]] void fail_to_read(const Path& path, const std::error_code& cause);

/// Throws "Cannot write 'path': cause."
[[noreturn]] void fail_to_write(const Path& path, const std::string& cause, const Remedies& remedies = {});
[[noreturn]] void fail_to_write(const Path& path, const std::error_code& cause);

/// Returns an absolute path without links, so that renaming to it replaces the file and not a link to it.
Path with_links_followed(const Path& path);

/// Returns an absolute path without a final slash, so that the folders it lies in have names.
Path absolute_path(const Path& path);

/// Makes the folder and those above it, unless it is there. Throws Error.
void make_folder(const Path& folder);

/// Returns a hidden, random name in the target's folder.
Path temporary_beside(const Path& target);

/// Returns the file's size in bytes. Throws Error if it is missing, unreadable or empty.
size_t check_readable(const Path& path);

/// Returns the whole file, or throws as check_readable does.
std::string read_file(const Path& path);

/// Throws Error unless every output can be written without replacing an input or another output.
void check_outputs(const std::vector<Path>& outputs, const std::vector<Path>& inputs = {});

/// Writes files under temporary names and renames them together, so that a failure changes nothing.
class OutputFiles {
 public:
  OutputFiles() = default;
  OutputFiles(const OutputFiles&) = delete;
  OutputFiles& operator=(const OutputFiles&) = delete;
  ~OutputFiles();

  void add(const Path& path, const std::string& bytes);
  void commit();

 private:
  struct Pending {
    Path temporary;
    Path target;
  };

  std::vector<Pending> pending_;
};

void write_file(const Path& path, const std::string& bytes);

/// Writes `temporary`, which must not exist, through to the disk. A failure leaves none, and names `target`.
void write_temporary(const Path& temporary, const Path& target, const std::string& bytes);

}  // namespace vergence
