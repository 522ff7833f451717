// Finds which names belong together, in time that grows with their number and no faster.
#pragma once

#include "app/source/names.h"

namespace vergence {

using Names = std::vector<std::string>;

struct NamePair {
  std::string left;
  std::string right;
  std::string common;  ///< What the two share, without the extension; may be empty.
};

struct NamePairing {
  std::vector<NamePair> pairs;
  Names lone_left;
  Names lone_right;
};

/// left and right, or L and R.
const std::vector<ViewMarks>& usual_marks();

/// Pairs the names of one folder that differ only in their marks, whatever their case or extension.
NamePairing pair_by_marks(const Names& names, const std::vector<ViewMarks>& marks);

/// Pairs the names of two folders: those that are the same, differ in their marks, or have the same numbers.
NamePairing pair_across(const Names& left, const Names& right, const std::vector<ViewMarks>& marks);

/// Unusual marks, such as camA and camB, that would pair most of the names.
std::vector<ViewMarks> guess_marks(const Names& names);

}  // namespace vergence
