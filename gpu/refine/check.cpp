#include "gpu/refine/check.h"

#include "gpu/runtime/for_each_team.h"

namespace vergence {
namespace {

/// Each right pixel marks the left pixels that could agree with it, which spares those a search of the range.
struct MarkSeenFromRight {
  ImageView<const int16_t> right;
  DisparityRange range;
  int tolerance;
  ImageView<uint8_t> seen;

  VERGENCE_HD void operator()(int x, int y) const {
    const int index = right(x, y);
    if (index < 0) return;
    const int first = std::max(0, x + range.min + std::max(0, index - tolerance));
    const int last = std::min(seen.width - 1, x + range.min + std::min(range.count - 1, index + tolerance));
    if (first > last) return;
    // The usual tolerance spans three pixels, which are not worth a loop.
    uint8_t* const row = seen.row(y);
    row[first] = row[(first + last) / 2] = row[last] = 1;
    if (last - first < 3) return;
    for (int left_x = first + 1; left_x < last; ++left_x) row[left_x] = 1;
  }
};

/// Replaces the marks with classes.
struct Classify {
  ImageView<const int16_t> left;
  ImageView<const int16_t> right;
  int min_disparity;
  int tolerance;
  ImageView<uint8_t> classes;

  VERGENCE_HD void operator()(int x, int y) const {
    const int index = left(x, y);
    const int match = x - min_disparity - index;
    if (!right.has_column(match)) {
      classes(x, y) = kOccluded;
    } else if (std::abs(index - right(match, y)) <= tolerance) {
      classes(x, y) = kConsistent;
    } else {
      classes(x, y) = classes(x, y) != 0 ? kMismatched : kOccluded;
    }
  }
};

/// Both steps stay within a row, so a team takes one through them.
struct CheckRow {
  using Members = Team<512>;
  MarkSeenFromRight mark;
  Classify classify;

  VERGENCE_HD void operator()(int y, int /*unused*/) const {
    const int width = mark.seen.width;
    uint8_t* const seen = mark.seen.row(y);
    Members::share(width, [&](int x) { seen[x] = 0; });
    Members::meet();
    Members::share(width, [&](int x) { mark(x, y); });
    Members::meet();
    Members::share(width, [&](int x) { classify(x, y); });
  }
};

struct RejectAmbiguous {
  ImageView<const float> confidence;
  float threshold;
  ImageView<uint8_t> classes;

  VERGENCE_HD void operator()(int x, int y) const {
    if (classes(x, y) == kConsistent && confidence(x, y) < threshold) classes(x, y) = kMismatched;
  }
};

struct RejectHoles {
  ImageView<const float> disparity;
  ImageView<uint8_t> classes;

  VERGENCE_HD void operator()(int x, int y) const {
    classes(x, y) = disparity(x, y) == kInvalidDisparity ? uint8_t{kMismatched} : classes(x, y);
  }
};

struct Trust {
  ImageView<uint8_t> classes;

  VERGENCE_HD void operator()(int x, int y) const { classes(x, y) = kConsistent; }
};

}  // namespace

OutlierMap check_left_right(Device& device, const Image<int16_t>& left, const Image<int16_t>& right,
                            DisparityRange range, int tolerance) {
  OutlierMap classes(device, left.width(), left.height());
  for_each_team(device, classes.height(), 1,
                CheckRow{{right.view(), range, tolerance, classes.writable()},
                         {left.view(), right.view(), range.min, tolerance, classes.writable()}});
  return classes;
}

void reject_ambiguous(Device& device, const Image<float>& confidence, float threshold, OutlierMap& classes) {
  for_each(device, classes.width(), classes.height(),
           RejectAmbiguous{confidence.view(), threshold, classes.writable()});
}

void reject_holes(Device& device, const DisparityMap& disparity, OutlierMap& classes) {
  for_each(device, classes.width(), classes.height(), RejectHoles{disparity.view(), classes.writable()});
}

OutlierMap all_consistent(Device& device, int width, int height) {
  OutlierMap classes(device, width, height);
  for_each(device, width, height, Trust{classes.writable()});
  return classes;
}

}  // namespace vergence
