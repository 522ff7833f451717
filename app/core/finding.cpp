#include "app/core/finding.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <memory>
#include <set>

namespace vergence {

std::string name_of(Severity severity) {
  return severity == Severity::Info ? "info" : severity == Severity::Warning ? "warning" : "error";
}

std::string Finding::worded(const std::function<std::string(const Remedy&)>& word) const {
  std::vector<std::string> phrases;
  for (const Remedy& remedy : remedies) {
    const std::string setting = word(remedy);
    if (!setting.empty())
      phrases.push_back(remedy.purpose.empty() ? setting : setting + " " + remedy.purpose);
  }
  return phrases.empty() ? message : fmt::format("{} Give {}.", message, fmt::join(phrases, "; or "));
}

void add_new(Findings& findings, std::span<const Finding> more) {
  for (const Finding& finding : more) {
    if (std::ranges::count(findings, finding) == 0) findings.push_back(finding);
  }
}

FindingListener without_repeats(FindingListener listener) {
  return [listener = std::move(listener),
          said = std::make_shared<std::set<std::string>>()](const Finding& finding) {
    if (said->insert(finding.message).second) listener(finding);
  };
}

}  // namespace vergence
