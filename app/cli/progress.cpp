#include "app/cli/progress.h"

#include <fmt/format.h>
#include <unistd.h>
#include <iostream>

namespace vergence {

Progress::Progress() : is_terminal_(isatty(STDERR_FILENO) != 0) {}

void Progress::clear() const {
  if (is_terminal_) std::cerr << "\r\033[K";
}

void Progress::show(size_t done, size_t total) {
  constexpr size_t kWidth = 30;
  std::string bar =
      fmt::format("[{:.<{}}] {}/{}", std::string(kWidth * done / total, '#'), kWidth, done, total);
  if (done > 0)
    bar += fmt::format(", {:.0f} s left",
                       seconds() * static_cast<double>(total - done) / static_cast<double>(done));
  if (is_terminal_) {
    clear();
    std::cerr << bar;
  } else if (10 * done / total > tenths_shown_) {
    tenths_shown_ = 10 * done / total;
    say(bar);
  }
}

void Progress::say(const std::string& line) const {
  clear();
  std::cerr << line + '\n';
}

}  // namespace vergence
