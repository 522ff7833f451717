// Finds which names belong together, in time that grows with their number and no faster.
#pragma once

#include "app/source/names.h"

namespace vergence {

struct NamePair {
  std::string left;
  std::string right;
  std::string common;  ///< It is what the two share, without the extension, and may be empty.
};

struct NamePairing {
  std::vector<NamePair> pairs;
  Names lone_left;
  Names lone_right;
};

/// Returns left and right, and L and R.
const std::vector<ViewMarks>& usual_marks();

/// Tells whether a whole word of the name, without its extension, is one of the marks.
bool has_mark(const std::string& name, const std::vector<ViewMarks>& marks);

/// Pairs the names of one folder that differ only in their marks, whatever their case or extension. Failing
/// that, marked names pair by their time stamps, or by being the only two.
NamePairing pair_by_marks(const Names& names, const std::vector<ViewMarks>& marks);

/// Pairs the names of two folders: those that are the same, differ in their marks, or have the same numbers
/// or nearly the same time stamps. Where each folder has one name, those two are a pair.
NamePairing pair_across(const Names& left, const Names& right, const std::vector<ViewMarks>& marks);

/// Returns unusual marks, such as camA and camB, that would pair most of the names.
std::vector<ViewMarks> guess_marks(const Names& names);

}  // namespace vergence
