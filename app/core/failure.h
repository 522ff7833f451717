#pragma once

#include <exception>
#include <functional>
#include <string>

namespace vergence {

/// One sentence for the user, also for what a library or the system threw.
std::string failure_text(const std::exception& failure);

/// Runs `work`, and gives the sentence of its failure, or nothing. Cancelled is no failure, and passes
/// through.
std::string failure_of(const std::function<void()>& work);

}  // namespace vergence
