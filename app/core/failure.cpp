#include "app/core/failure.h"

#include <opencv2/core.hpp>

#include "app/core/numbers.h"
#include "gpu/runtime/error.h"

namespace vergence {

std::string failure_text(const std::exception& failure) {
  if (dynamic_cast<const Error*>(&failure) != nullptr) return failure.what();
  const auto* from_opencv = dynamic_cast<const cv::Exception*>(&failure);
  if (dynamic_cast<const std::bad_alloc*>(&failure) != nullptr ||
      (from_opencv != nullptr && from_opencv->code == cv::Error::StsNoMem)) {
    return "There is too little memory; close other programs, or use smaller images.";
  }
  return "Something unexpected went wrong: " + std::string(trimmed(failure.what()));
}

Finding finding_of(const std::exception& failure) {
  const auto* error = dynamic_cast<const Error*>(&failure);
  return {"failed", failure_text(failure), Severity::Error, error != nullptr ? error->remedies : Remedies()};
}

std::optional<Finding> fault_of(const std::function<void()>& work) {
  try {
    work();
    return {};
  } catch (const Cancelled&) {
    throw;
  } catch (const std::exception& failure) {
    return finding_of(failure);
  }
}

std::string failure_of(const std::function<void()>& work) {
  return fault_of(work).value_or(Finding()).message;
}

}  // namespace vergence
