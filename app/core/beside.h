#pragma once

#include <future>

#include "gpu/runtime/device.h"

namespace vergence {

/// Starts work on the second view beside that on the first, unless the program is limited to one thread.
template <class Work>
auto start_beside(Work work) {
  return std::async(usable_threads() > 1 ? std::launch::async : std::launch::deferred, std::move(work));
}

}  // namespace vergence
