#pragma once

#include "app/core/failure.h"
#include "app/library/vergence.h"

namespace vergence::library {

std::vector<Notice> notices_of(const Findings& findings);
std::vector<std::string> texts_of(const std::vector<Notice>& notices);

/// Keeps the exceptions of our own layers, and of OpenCV, out of the interface.
template <class Work>
auto with_plain_errors(const Work& work) {
  try {
    return work();
  } catch (const Cancelled&) {
    throw Failure({"stopped", name_of(Severity::Error), "The work was stopped.", {}});
  } catch (const Failure&) {
    throw;
  } catch (const std::exception& failure) {
    throw Failure(notices_of({finding_of(failure)}).front());
  }
}

}  // namespace vergence::library
