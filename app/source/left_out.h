// Whatever looks like a view and is in no frame is named, so that nobody takes a part for the whole.
#pragma once

#include "app/source/frame_list.h"
#include "app/source/listing.h"

namespace vergence {

/// Adds to the list's left-out files each in or below the folder that is in none of its frames, and whose
/// name or folder has one of the marks. In one camera's folder every image counts. Data sets are left as they
/// are.
void add_unused_views(FrameList& list, const Listing& listing, const std::vector<ViewMarks>& marks,
                      bool is_camera_folder);

/// Returns "a, b and c". A long list ends in the number of those that it does not show.
std::string shortened_list(const std::vector<std::string>& items);

/// Returns a sentence for each reason for which files of the list are left out.
Findings left_out_notices(const FrameList& list);

}  // namespace vergence
