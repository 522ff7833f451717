#pragma once

#include <opencv2/core/types.hpp>
#include <string>

namespace vergence {

/// A size as it appears in messages: "640×480".
std::string size_text(cv::Size size);

/// Says in a clause how large an image may be.
std::string limits_text();

/// Says in a clause why an image of this size is refused. It is empty if the size is within the limits.
std::string size_problem(int64_t width, int64_t height);

}  // namespace vergence
