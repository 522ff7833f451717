#include "app/source/names.h"

#include <algorithm>
#include <array>
#include <set>

namespace vergence {
namespace {

enum class CharClass { Separator, Digit, Lower, Upper };

CharClass char_class(char c) {
  if (c >= '0' && c <= '9') return CharClass::Digit;
  if (c >= 'A' && c <= 'Z') return CharClass::Upper;
  const bool is_other_script = static_cast<unsigned char>(c) >= 128;
  return (c >= 'a' && c <= 'z') || is_other_script ? CharClass::Lower : CharClass::Separator;
}

/// Removes the digits at the front, and returns them without their leading zeros.
std::string_view take_digits(std::string_view& text) {
  size_t length = 0;
  while (length < text.size() && char_class(text[length]) == CharClass::Digit) ++length;
  std::string_view digits = text.substr(0, length);
  text.remove_prefix(length);
  while (digits.starts_with('0')) digits.remove_prefix(1);
  return digits;
}

constexpr auto kTruthWords = std::to_array<std::string_view>(
    {"disp", "disparity", "disparities", "depth", "gt", "truth", "groundtruth", "mask", "masks", "occ", "noc",
     "nocc", "nonocc", "occlusion", "occlusions", "seg", "segmentation"});
/// These go with such a word, and say nothing of the scene.
constexpr auto kWordsAroundTruth = std::to_array<std::string_view>(
    {"ground", "map", "maps", "image", "images", "img", "im", "vis", "viz", "color", "colour", "rgb"});

/// Returns the words that say what the picture shows, and from which side.
Names subject_words(std::string_view name) {
  Names words = words_of_name(name);
  for (std::string& word : words) word = case_folded(word);
  std::erase_if(words, [](const std::string& word) {
    return std::ranges::count(kTruthWords, word) + std::ranges::count(kWordsAroundTruth, word) > 0;
  });
  return words;
}

bool is_side_or_number(const std::string& word) {
  return word == "left" || word == "right" || word == "l" || word == "r" ||
         char_class(word[0]) == CharClass::Digit;
}

}  // namespace

std::string stem_of(const std::string& name) {
  return name.substr(0, name.rfind('.'));
}

bool is_naturally_before(std::string_view a, std::string_view b) {
  std::string_view rest_a = a;
  std::string_view rest_b = b;
  while (!rest_a.empty() && !rest_b.empty()) {
    if (char_class(rest_a[0]) == CharClass::Digit && char_class(rest_b[0]) == CharClass::Digit) {
      const std::string_view number_a = take_digits(rest_a);
      const std::string_view number_b = take_digits(rest_b);
      if (number_a.size() != number_b.size()) return number_a.size() < number_b.size();
      if (number_a != number_b) return number_a < number_b;
    } else {
      if (rest_a[0] != rest_b[0]) return rest_a.substr(0, 1) < rest_b.substr(0, 1);
      rest_a.remove_prefix(1);
      rest_b.remove_prefix(1);
    }
  }
  return rest_a.empty() && rest_b.empty() ? a < b : rest_a.empty();
}

bool is_word_boundary(std::string_view name, size_t at) {
  if (at == 0 || at >= name.size()) return true;
  const CharClass before = char_class(name[at - 1]);
  const CharClass after = char_class(name[at]);
  if (before == CharClass::Upper && after == CharClass::Lower) return false;
  return before != after || after == CharClass::Separator;
}

std::vector<std::string> words_of_name(std::string_view name) {
  std::vector<std::string> words;
  for (size_t at = 0; at < name.size(); ++at) {
    if (char_class(name[at]) == CharClass::Separator) continue;
    if (is_word_boundary(name, at)) words.emplace_back();
    words.back() += name[at];
  }
  return words;
}

bool has_truth_word(std::string_view name) {
  return std::ranges::any_of(words_of_name(name), [](const std::string& word) {
    return std::ranges::count(kTruthWords, case_folded(word)) > 0;
  });
}

Names take_truth_names(Names& names, bool have_extensions) {
  if (std::ranges::none_of(names, has_truth_word)) return {};
  const auto subject_of = [&](const std::string& name) {
    return subject_words(have_extensions ? stem_of(name) : name);
  };
  std::set<Names> subjects;
  for (const std::string& name : names) {
    if (!has_truth_word(name)) subjects.insert(subject_of(name));
  }
  const auto truth = std::stable_partition(names.begin(), names.end(), [&](const std::string& name) {
    if (!has_truth_word(name)) return true;
    const Names subject = subject_of(name);
    return !subjects.contains(subject) && !std::ranges::all_of(subject, is_side_or_number);
  });
  Names taken(truth, names.end());
  names.erase(truth, names.end());
  return taken;
}

}  // namespace vergence
