#pragma once

#include <functional>
#include <span>

#include "gpu/runtime/error.h"

namespace vergence {

enum class Severity {
  Info,     ///< Something was done or chosen.
  Warning,  ///< The result is poor, or lacks a part.
  Error,    ///< There is no result, or it would be wrong.
};

std::string name_of(Severity severity);

/// Anything that there is to tell the user, as data that each front end presents in its own way.
struct Finding {
  std::string id;       ///< It names the kind of finding, and scripts rely on it.
  std::string message;  ///< Whole sentences, which name no flag and no button.
  Severity severity = Severity::Info;
  Remedies remedies{};  ///< They are alternatives, the likeliest first.

  /// The message and a sentence with the remedies. `word` spells a remedy's setting and values, or gives
  /// nothing if the front end lacks that setting.
  std::string worded(const std::function<std::string(const Remedy&)>& word) const;

  bool operator==(const Finding&) const = default;
};

using Findings = std::vector<Finding>;
using FindingListener = std::function<void(const Finding&)>;

/// Appends those of `more` that are not there yet.
void add_new(Findings& findings, std::span<const Finding> more);

/// Passes on each different finding once.
FindingListener without_repeats(FindingListener listener);

}  // namespace vergence
