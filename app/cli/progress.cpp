#include "app/cli/progress.h"

#include <unistd.h>

#include <cstdio>

#include "app/core/numbers.h"

namespace vergence {
namespace {

constexpr const char* kClearLine = "\r\033[K";

}  // namespace

Progress::Progress() : descriptor_(dup(STDERR_FILENO)), is_terminal_(isatty(descriptor_) != 0) {}

Progress::~Progress() {
  if (is_terminal_) dprintf(descriptor_, "%s", kClearLine);
  close(descriptor_);
}

void Progress::show(size_t done, size_t total) {
  constexpr size_t kWidth = 30;
  const size_t filled = kWidth * done / total;
  const double left = seconds() * static_cast<double>(total - done) / static_cast<double>(done);
  const std::string bar = "[" + std::string(filled, '#') + std::string(kWidth - filled, '.') + "] " +
                          std::to_string(done) + "/" + std::to_string(total) +
                          (done > 0 ? ", " + fixed_text(left, 0) + " s left" : "");
  if (is_terminal_) {
    dprintf(descriptor_, "%s%s", kClearLine, bar.c_str());
  } else if (10 * done / total > tenths_shown_) {
    tenths_shown_ = 10 * done / total;
    say(bar);
  }
}

void Progress::say(const std::string& line) const {
  dprintf(descriptor_, "%s%s\n", is_terminal_ ? kClearLine : "", line.c_str());
}

}  // namespace vergence
