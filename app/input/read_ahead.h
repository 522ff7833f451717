#pragma once

#include <future>
#include <map>

#include "app/input/input.h"

namespace vergence {

/// Has spare cores decode the frames that are wanted next, and holds no others. It is for one thread at a
/// time.
class ReadAhead {
 public:
  ReadAhead(SharedInput input, int threads);
  ReadAhead(const ReadAhead&) = delete;
  ReadAhead& operator=(const ReadAhead&) = delete;
  ~ReadAhead();

  /// Waits for the frame, or throws its Error. Meanwhile and afterwards, `upcoming` is decoded in its order.
  Frame get(size_t index, std::vector<size_t> upcoming);

 private:
  struct Tasks;

  SharedInput input_;
  /// Each is decoded by the first thread that waits for it.
  std::map<size_t, std::shared_ptr<std::shared_future<Frame>>> frames_;
  std::unique_ptr<Tasks> tasks_;
};

}  // namespace vergence
