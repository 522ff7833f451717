#include "app/jobs/thread_limit.h"

#include <tbb/global_control.h>
#include <tbb/info.h>

#include <opencv2/core/utility.hpp>

namespace vergence {

std::shared_ptr<void> limit_threads(int count) {
  count = std::min(count, tbb::info::default_concurrency());
  const int opencv_threads = cv::getNumThreads();
  // OpenCV may have been built with threads other than oneTBB's.
  cv::setNumThreads(count);
  return {new tbb::global_control(tbb::global_control::max_allowed_parallelism, count),
          [opencv_threads](tbb::global_control* control) {
            delete control;
            cv::setNumThreads(opencv_threads);
          }};
}

}  // namespace vergence
