#pragma once

#include <exception>
#include <functional>
#include <optional>
#include <string>

#include "app/core/finding.h"

namespace vergence {

/// One sentence for the user, also for what a library or the system threw.
std::string failure_text(const std::exception& failure);

/// That sentence, with its remedies.
Finding finding_of(const std::exception& failure);

/// Runs `work`, and gives its failure, or nothing. Cancelled is no failure, and passes through.
std::optional<Finding> fault_of(const std::function<void()>& work);

/// Likewise, where only the sentence is of use. It is empty if all went well.
std::string failure_of(const std::function<void()>& work);

}  // namespace vergence
