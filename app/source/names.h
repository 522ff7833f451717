// What the names of files and folders say about their contents.
#pragma once

#include "app/core/words.h"

namespace vergence {

using Names = std::vector<std::string>;

/// The parts in which the names of two views differ, such as "left" and "right".
struct ViewMarks {
  std::string left;
  std::string right;

  bool operator==(const ViewMarks&) const = default;
};

std::string stem_of(const std::string& name);

/// Sorts numbers as numbers: 2 before 10.
bool is_naturally_before(std::string_view a, std::string_view b);

/// Tells whether a word starts or ends at `at`: "imL_02" is im, L and 02.
bool is_word_boundary(std::string_view name, size_t at);
std::vector<std::string> words_of_name(std::string_view name);

/// Tells whether a word of the name is one such as "disp", "depth", "gt" or "mask".
bool has_truth_word(std::string_view name);

/// Removes and returns the names of ground truth and masks. Such a word alone does not make one: the name
/// must say nothing else, as "disp_left" does, or must repeat another name, as "cat_mask" does beside "cat".
Names take_truth_names(Names& names, bool have_extensions);

}  // namespace vergence
