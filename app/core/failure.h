#pragma once

#include <exception>
#include <string>

namespace vergence {

/// One sentence for the user, also for what a library or the system threw.
std::string failure_text(const std::exception& failure);

}  // namespace vergence
