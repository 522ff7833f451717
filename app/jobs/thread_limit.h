#pragma once

#include <memory>

namespace vergence {

/// Bounds the threads of oneTBB and OpenCV, and so of every device, check and frame loop, for as long as the
/// result is kept. That holds for the whole process, so it is for our own programs and not for the library.
[[nodiscard]] std::shared_ptr<void> limit_threads(int count);

}  // namespace vergence
