#pragma once

#include <chrono>
#include <string>

namespace vergence {

/// A progress bar on a terminal, or a line for each tenth elsewhere.
class Progress {
 public:
  Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { clear(); }

  void show(size_t done, size_t total);
  /// Takes the bar off the terminal.
  void clear() const;
  /// Prints a line above the bar.
  void say(const std::string& line) const;
  double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  bool is_terminal_;
  size_t tenths_shown_ = 0;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace vergence
