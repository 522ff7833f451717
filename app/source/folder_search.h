// Finds pairs by the names of files and folders alone.
#pragma once

#include <optional>

#include "app/source/frame_list.h"
#include "app/source/listing.h"
#include "app/source/names.h"

namespace vergence {

/// Marks that the user gives take the place of the usual ones and of the data sets' names.
using GivenMarks = std::optional<ViewMarks>;

std::vector<ViewMarks> marks_to_try(const GivenMarks& given);

/// Lists the pairs of two cameras' folders, or of the subfolders that both have.
FrameList pair_folders(const Path& left, const Path& right, const GivenMarks& given);

/// Returns a sentence for two folders in which `pair_folders` finds no pair.
std::string why_folders_do_not_pair(const Path& left, const Path& right);

/// Lists the pairs in the folder, or else in the folders below it. If there are none, a notice may say why
/// two cameras' folders do not pair. Throws UnclearLayout.
FrameList search_folder(const Listing& listing, const GivenMarks& given);

/// Pairs one camera's folder, or a folder in it, with that of the other camera.
FrameList pair_with_sibling(const Path& folder);

/// Throws UnclearLayout, with a candidate for each way to tell left from right.
[[noreturn]] void ask_for_marks(const Path& folder, const std::vector<ViewMarks>& ways);

}  // namespace vergence
