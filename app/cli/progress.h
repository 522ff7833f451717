#pragma once

#include <chrono>
#include <string>

namespace vergence {

/// A progress bar on a terminal, or a line for each tenth elsewhere. It keeps a copy of standard error,
/// since the original is silenced while images are decoded.
class Progress {
 public:
  Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void show(size_t done, size_t total);
  /// Prints a line above the bar.
  void say(const std::string& line) const;
  double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  int descriptor_;
  bool is_terminal_;
  size_t tenths_shown_ = 0;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace vergence
