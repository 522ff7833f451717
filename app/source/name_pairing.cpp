#include "app/source/name_pairing.h"

#include <algorithm>
#include <functional>
#include <map>
#include <unordered_map>
#include <unordered_set>
#include "app/source/time_stamps.h"

namespace vergence {
namespace {

/// A loose mark need not be a word, as in "imgleft"; a single letter must still end one.
std::vector<size_t> places_of_mark(const std::string& name, const std::string& mark, bool loosely) {
  const std::string stem = case_folded(stem_of(name));
  const std::string folded = case_folded(mark);
  std::vector<size_t> places;
  for (size_t at = stem.find(folded); at != std::string::npos; at = stem.find(folded, at + 1)) {
    const bool starts = loosely || is_word_boundary(name, at);
    const bool ends = (loosely && mark.size() > 1) || is_word_boundary(name, at + mark.size());
    if (starts && ends) places.push_back(at);
  }
  return places;
}

std::string stem_without(const std::string& name, size_t at, size_t length) {
  constexpr const char* kSeparators = "_-. ";
  std::string front = name.substr(0, at);
  std::string back = stem_of(name).substr(at + length);
  if (back.empty() || back.find_first_of(kSeparators) == 0)
    front.erase(front.find_last_not_of(kSeparators) + 1);
  if (front.empty()) back.erase(0, back.find_first_not_of(kSeparators));
  return front + back;
}

/// The names that have no partner yet, by a key that partners share.
class WaitingNames {
 public:
  void add(const std::string& key, const std::string& name) { names_.emplace(case_folded(key), &name); }

  /// Prefers the same extension, for folders that hold each frame in two formats.
  const std::string* take(const std::string& key, const std::string& partner) {
    const auto range = names_.equal_range(case_folded(key));
    if (range.first == range.second) return nullptr;
    const std::string extension = partner.substr(stem_of(partner).size());
    auto found = range.first;
    if (const auto second = std::next(found);
        second != range.second && second->second->ends_with(extension)) {
      found = second;
    }
    const std::string* name = found->second;
    names_.erase(found);
    return name;
  }

 private:
  std::unordered_multimap<std::string, const std::string*> names_;
};

struct NameKey {
  std::string key;
  std::string common;
};
using KeysOfName = std::function<std::vector<NameKey>(const std::string& name, bool is_left)>;

std::vector<std::string> names_that(const std::function<bool(const std::string*)>& is_wanted,
                                    const std::vector<const std::string*>& names) {
  std::vector<std::string> wanted;
  for (const std::string* name : names) {
    if (is_wanted(name)) wanted.push_back(*name);
  }
  return wanted;
}

/// Names without a key are strays, and count as neither paired nor lone.
NamePairing pair_by_keys(const Names& left, const Names& right, const KeysOfName& keys_of) {
  WaitingNames waiting;
  std::vector<const std::string*> rights;
  for (const std::string& name : right) {
    const std::vector<NameKey> keys = keys_of(name, false);
    for (const NameKey& key : keys) waiting.add(key.key, name);
    if (!keys.empty()) rights.push_back(&name);
  }
  NamePairing pairing;
  std::unordered_map<const std::string*, bool> is_paired;
  std::vector<const std::string*> lefts;
  for (const std::string& name : left) {
    for (const NameKey& key : keys_of(name, true)) {
      if (lefts.empty() || lefts.back() != &name) lefts.push_back(&name);
      const std::string* partner = is_paired[&name] ? nullptr : waiting.take(key.key, name);
      if (partner == nullptr || is_paired[partner]) continue;
      is_paired[&name] = is_paired[partner] = true;
      pairing.pairs.push_back({name, *partner, key.common});
    }
  }
  const auto is_lone = [&](const std::string* name) { return !is_paired[name]; };
  const auto is_lone_right = [&](const std::string* name) {
    return is_lone(name) && !(&left == &right && std::ranges::binary_search(lefts, name));
  };
  pairing.lone_left = names_that(is_lone, lefts);
  pairing.lone_right = names_that(is_lone_right, rights);
  return pairing;
}

KeysOfName keys_around_marks(const std::vector<ViewMarks>& marks, bool loosely) {
  return [&marks, loosely](const std::string& name, bool is_left) {
    std::vector<NameKey> keys;
    for (const ViewMarks& both : marks) {
      const std::string& mark = is_left ? both.left : both.right;
      for (const size_t at : places_of_mark(name, mark, loosely)) {
        keys.push_back({stem_of(name).replace(at, mark.size(), "/" + both.left + "/"),
                        stem_without(name, at, mark.size())});
      }
    }
    return keys;
  };
}

std::vector<NameKey> whole_stem_key(const std::string& name, bool /*is_left*/) {
  return {{stem_of(name), stem_of(name)}};
}

std::vector<NameKey> numbers_key(const std::string& name, bool /*is_left*/) {
  const std::string stem = stem_of(name);
  const size_t last = stem.find_last_of("0123456789");
  if (last == std::string::npos) return {};
  const size_t first = stem.find_last_not_of("0123456789", last) + 1;
  const size_t significant = std::min(stem.find_first_not_of('0', first), last);
  return {{stem.substr(significant, last + 1 - significant), stem.substr(first, last + 1 - first)}};
}

/// Only then is a number enough to tell the frame.
bool has_distinct_numbers(const Names& names) {
  std::unordered_map<std::string, int> counts;
  return std::ranges::all_of(names, [&](const std::string& name) {
    const std::vector<NameKey> keys = numbers_key(name, true);
    return keys.empty() || ++counts[keys[0].key] == 1;
  });
}

/// Makes lone views of all the names that are in no pair.
NamePairing with_the_rest_lone(std::vector<NamePair> pairs, Names left, Names right) {
  std::unordered_set<std::string_view> lefts;
  std::unordered_set<std::string_view> rights;
  for (const NamePair& pair : pairs) {
    lefts.insert(pair.left);
    rights.insert(pair.right);
  }
  std::erase_if(left, [&](const std::string& name) { return lefts.contains(name); });
  std::erase_if(right, [&](const std::string& name) { return rights.contains(name); });
  return {std::move(pairs), std::move(left), std::move(right)};
}

/// One camera's names that hold a time stamp, in the order of time.
struct StampedNames {
  explicit StampedNames(const Names& all) {
    std::multimap<long double, std::pair<std::string, std::string>> sorted;
    for (const std::string& name : all) {
      if (const auto stamp = time_stamp_in(stem_of(name)))
        sorted.emplace(stamp->time, std::pair(name, stamp->text));
    }
    for (const auto& [time, entry] : sorted) {
      times.push_back(time);
      names.push_back(entry.first);
      stamps.push_back(entry.second);
    }
  }

  /// A frame counter is a short whole number, and one that is nearly right is still the wrong frame.
  bool are_plainly_times() const {
    return !times.empty() && (times[0] >= 1e6 || stamps[0].find('.') != std::string::npos);
  }

  Times times;
  Names names;
  Names stamps;
};

/// Returns the pairs by time stamp, if those are more than the pairs by name.
std::vector<NamePair> best_of_names_and_times(std::vector<NamePair> by_name, const Names& left,
                                              const Names& right) {
  const size_t possible = std::min(left.size(), right.size());
  if (by_name.size() == possible) return by_name;
  const StampedNames lefts(left);
  const StampedNames rights(right);
  if (!lefts.are_plainly_times() && 2 * by_name.size() >= possible) return by_name;
  std::vector<NamePair> by_time;
  if (lefts.times.size() + rights.times.size() > 2) {
    for (const auto& [first, second] : pair_by_time(lefts.times, rights.times))
      by_time.push_back({lefts.names[first], rights.names[second], lefts.stamps[first]});
  }
  if (left.size() == 1 && right.size() == 1) by_time = {{left[0], right[0], stem_of(left[0])}};
  return by_time.size() > by_name.size() ? by_time : by_name;
}

}  // namespace

bool has_mark(const std::string& name, const std::vector<ViewMarks>& marks) {
  return std::ranges::any_of(marks, [&](const ViewMarks& both) {
    return !places_of_mark(name, both.left, false).empty() ||
           !places_of_mark(name, both.right, false).empty();
  });
}

const std::vector<ViewMarks>& usual_marks() {
  static const std::vector<ViewMarks> marks = {{"left", "right"}, {"l", "r"}};
  return marks;
}

NamePairing pair_by_marks(const Names& names, const std::vector<ViewMarks>& marks) {
  NamePairing strict = pair_by_keys(names, names, keys_around_marks(marks, false));
  if (strict.pairs.empty()) {
    NamePairing loose = pair_by_keys(names, names, keys_around_marks(marks, true));
    if (!loose.pairs.empty()) return loose;
  }
  Names left = strict.lone_left;
  Names right = strict.lone_right;
  for (const NamePair& pair : strict.pairs) {
    left.push_back(pair.left);
    right.push_back(pair.right);
  }
  return with_the_rest_lone(best_of_names_and_times(strict.pairs, left, right), left, right);
}

NamePairing pair_across(const Names& left, const Names& right, const std::vector<ViewMarks>& marks) {
  NamePairing best = pair_by_keys(left, right, whole_stem_key);
  const auto consider = [&](const KeysOfName& keys) {
    if (2 * best.pairs.size() > std::min(left.size(), right.size())) return;
    NamePairing other = pair_by_keys(left, right, keys);
    if (other.pairs.size() > best.pairs.size()) best = std::move(other);
  };
  consider(keys_around_marks(marks, true));
  // In a time stamp the last number may be a fraction, which names no frame.
  if (best.pairs.empty() && has_distinct_numbers(left) && has_distinct_numbers(right) &&
      !StampedNames(left).are_plainly_times()) {
    consider(numbers_key);
  }
  return with_the_rest_lone(best_of_names_and_times(best.pairs, left, right), left, right);
}

std::vector<ViewMarks> guess_marks(const Names& names) {
  if (names.size() == 2) return {{stem_of(names[0]), stem_of(names[1])}};
  std::map<size_t, std::map<std::string, size_t>> counts_by_place;
  for (const std::string& name : names) {
    const Names words = words_of_name(stem_of(name));
    for (size_t place = 0; place < words.size(); ++place) ++counts_by_place[place][words[place]];
  }
  std::vector<ViewMarks> guesses;
  for (const auto& place : counts_by_place) {
    Names frequent;
    for (const auto& word : place.second) {
      if (3 * word.second > names.size()) frequent.push_back(word.first);
    }
    if (frequent.size() != 2) continue;
    const ViewMarks guess{frequent[0], frequent[1]};
    if (3 * pair_by_marks(names, {guess}).pairs.size() > names.size()) guesses.push_back(guess);
  }
  return guesses;
}

}  // namespace vergence
