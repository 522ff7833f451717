// What keeps a job from writing a wrong map, or from replacing a file that it needs.
#pragma once

#include "app/jobs/open.h"

namespace vergence {

/// The frame's fault, unless the settings settle it: a range that was given with negative disparities
/// confirms the order of the views.
std::optional<Finding> unsettled_fault(const Frame& frame, const Settings& settings);

/// Throws Error for an unsettled fault, with its remedies.
void refuse_faulty(const Frame& frame, const Settings& settings);

/// A fault of a sequence is that of all its frames, so this throws Error for it before any is matched.
void refuse_faulty_sequence(const Input& input, const Settings& settings);

/// Says so if the scene lies outside a range that was given, by the user or the data set. It costs a few
/// milliseconds, unless the frame's range has been measured.
std::optional<Finding> find_range_outgrown(const OpenFrame& frame, const Parameters& parameters);

/// Adds that finding to the frame's notices.
OpenFrame with_range_checked(OpenFrame frame, const Parameters& parameters);

/// Every file that the input or the settings use, in any frame. No output may replace one of them.
std::vector<Path> files_in_use(const Input& input, const Settings& settings);

/// Adds the files that only this frame uses, such as a truth that the user opened for it.
std::vector<Path> files_in_use(const OpenFrame& frame, const Settings& settings);

}  // namespace vergence
