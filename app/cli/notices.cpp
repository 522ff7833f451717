#include "app/cli/notices.h"

#include <algorithm>
#include <iostream>

#include "app/core/words.h"

namespace vergence {
namespace {

Findings notices_on_standard_error;

}  // namespace

std::string flag_of(const Remedy& remedy) {
  if (remedy.setting == "focal") return "--focal and --baseline";
  std::vector<std::string> values = remedy.values;
  for (std::string& value : values) {
    if (value.find(' ') != std::string::npos) value.insert(0, "'").append("'");
  }
  return "--" + remedy.setting + (values.empty() ? "" : " " + alternatives_text(values));
}

void print_notice(const Finding& notice) {
  std::cerr << notice.worded(flag_of) + '\n';
  notices_on_standard_error.push_back(notice);
}

void print_notices(const Findings& notices) {
  std::ranges::for_each(notices, print_notice);
}

const Findings& printed_notices() {
  return notices_on_standard_error;
}

}  // namespace vergence
