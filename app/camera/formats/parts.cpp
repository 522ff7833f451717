#include "app/camera/formats/parts.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "app/camera/formats/formats.h"
#include "app/core/words.h"

namespace vergence {
namespace {

/// Whether the names differ, and only where one has a word for the left camera and the other for the right.
bool differ_by_side(const std::string& left_name, const std::string& right_name) {
  using Marks = std::pair<std::string_view, std::string_view>;
  static constexpr auto kSides = std::to_array<Marks>({{"left", "right"},
                                                       {"first", "second"},
                                                       {"upper", "lower"},
                                                       {"top", "bottom"},
                                                       {"camera.", "camera2."},
                                                       {"l", "r"},
                                                       {"a", "b"},
                                                       {"0", "1"},
                                                       {"1", "2"},
                                                       {"0", "2"},
                                                       {"2", "3"}});
  const std::string left = case_folded(left_name);
  const std::string right = case_folded(right_name);
  std::string_view a = left;
  std::string_view b = right;
  while (!a.empty() && !b.empty()) {
    const auto* marks = std::ranges::find_if(
        kSides, [&](const Marks& side) { return a.starts_with(side.first) && b.starts_with(side.second); });
    if (marks == kSides.end() && a.front() != b.front()) return false;
    a.remove_prefix(marks == kSides.end() ? 1 : marks->first.size());
    b.remove_prefix(marks == kSides.end() ? 1 : marks->second.size());
  }
  return a.empty() && b.empty() && left != right;
}

bool have_same_values(const Part& a, const Part& b) {
  return a.role != Role::Table && std::ranges::equal(a.values, b.values, [](double x, double y) {
           return std::abs(x - y) <= 1e-5 * std::max(1.0, std::abs(x));
         });
}

/// Files often hold more than one value of a shape, such as a board's pose or an optimised camera matrix.
int likelihood_by_name(const Part& part) {
  const std::string& name = part.name();
  const std::string leaf = leaf_of(name);
  int likelihood = mentions(name, {"stereo"}) ? 1 : 0;
  if (mentions(name, {"new", "opt", "init", "mono", "spec", "imu", "board", "tbc", "inv"})) likelihood -= 8;
  switch (part.role) {
    case Role::Camera:
      return likelihood - (mentions(name, {"rect", "undist"}) ? 4 : 0);
    case Role::Distortion:
      return likelihood + (leaf.starts_with('d') || mentions(name, {"dist", "coef"}) ? 2 : 0);
    case Role::Rotation:
      return likelihood + (leaf == "r" ? 4 : 0) + (mentions(name, {"rot", "rect"}) ? 2 : 0) -
             (mentions(name, {"rvec"}) ? 2 : 0);
    case Role::Translation:
      return likelihood + (leaf == "t" ? 4 : 0) +
             (leaf.starts_with('t') || mentions(name, {"trans"}) ? 2 : 0);
    default:
      return likelihood;
  }
}

/// Returns the likeliest candidate. Each is one part or two.
template <size_t Count>
std::optional<std::array<Part, Count>> likeliest(const std::vector<std::array<Part, Count>>& candidates) {
  if (candidates.empty()) return {};
  const auto likelihood = [](const auto& candidate) { return likelihood_by_name(candidate.front()); };
  const auto& best = *std::ranges::max_element(candidates, {}, likelihood);
  for (const auto& other : candidates) {
    if (&other == &best || likelihood(other) < likelihood(best)) continue;
    const auto [a, b] = std::ranges::mismatch(best, other, have_same_values);
    if (a == best.end()) continue;
    b->file->fail(fmt::format(
        "its '{}' and '{}'{} could play the same role; keep only the values of one pair of cameras",
        b->name(), a->name(), a->file == b->file ? "" : " in " + in_quotes(a->file->path())));
  }
  return best;
}

}  // namespace

Parts::Parts(const FieldFiles& files) : files_(files) {
  constexpr size_t kMostParts = 500;
  for (const Fields& file : files) {
    std::ranges::move(parts_in(file), std::back_inserter(parts_));
    if (parts_.size() > kMostParts)
      file.fail("it has hundreds of matrices; keep only those of one pair of cameras");
  }
}

std::vector<Part> Parts::all(Role role) const {
  std::vector<Part> found;
  std::ranges::copy_if(parts_, std::back_inserter(found),
                       [&](const Part& part) { return part.role == role; });
  return found;
}

bool Parts::are_left_and_right(const Part& left, const Part& right) const {
  if (left.name() != right.name()) {
    return differ_by_side(left.name(), right.name());
  }
  // Each camera has a file of its own. Two files come left first, and among more their names must tell.
  if (files_.size() == 2) return left.file < right.file;
  return differ_by_side(left.file->path().stem(), right.file->path().stem());
}

std::optional<PartPair> Parts::pair_among(const std::vector<Part>& parts) const {
  constexpr size_t kMostPairs = 100;
  std::vector<PartPair> pairs;
  for (const Part& left : parts) {
    for (const Part& right : parts) {
      if (pairs.size() < kMostPairs && are_left_and_right(left, right)) pairs.push_back({left, right});
    }
  }
  // Hand-written names may differ in more than their side.
  if (pairs.empty() && parts.size() == 2) {
    for (const size_t left : {0, 1}) {
      if (mentions(parts[left].name(), {"left"}) && mentions(parts[1 - left].name(), {"right"}))
        pairs.push_back({parts[left], parts[1 - left]});
    }
  }
  return likeliest(pairs);
}

std::optional<Part> Parts::single(Role role) const {
  const std::vector<Part> parts = all(role);
  std::vector<std::array<Part, 1>> alone;
  std::vector<std::array<Part, 1>> repeated;  // Each camera's file may repeat what belongs to the rig.
  for (const Part& part : parts) {
    const auto twin = std::ranges::find_if(parts, [&](const Part& other) {
      return are_left_and_right(part, other) || are_left_and_right(other, part);
    });
    if (twin == parts.end()) {
      alone.push_back({part});
    } else if (have_same_values(part, *twin)) {
      repeated.push_back({part});
    }
  }
  const auto found = likeliest(alone.empty() ? repeated : alone);
  return found ? std::optional(found->front()) : std::nullopt;
}

void Parts::fail_for_lack_of(const std::string& what, const std::string& advice) const {
  constexpr std::array kRoleNames = {"camera matrix", "distortion", "rotation",   "translation",
                                     "pose",          "projection", "Q matrix",   "baseline",
                                     "f·B",           "size",       "remap table"};
  constexpr size_t kMostNames = 10;
  std::vector<std::string> found;
  for (const Part& part : parts_) {
    if (part.role != Role::Size && found.size() < kMostNames)
      found.push_back(fmt::format("'{}' ({})", part.name(), kRoleNames.at(static_cast<size_t>(part.role))));
  }
  const bool has_pickles = std::ranges::any_of(files_, &Fields::has_pickles);
  refuse_files(
      paths_of(files_),
      fmt::format(
          "{} missing{}{}; {}", what, found.empty() ? "" : ", beside ", fmt::join(found, ", "),
          has_pickles ? "pickled objects are never read, so save each matrix as a plain array" : advice));
}

}  // namespace vergence
