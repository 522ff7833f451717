// The steps that turn a solved column into its segments.
#pragma once

#include <cstring>
#include <optional>

#include "gpu/stixels/programme.h"

namespace vergence {

template <class Members>
class SegmentWriter {
 public:
  VERGENCE_HD SegmentWriter(const ProgrammeJob& job, int column, const ColumnTables& tables)
      : job_(job), model_(job.model), column_(column), tables_(tables), out_(job.segments.row(column)) {}

  /// Only the first member needs to know the `end`.
  VERGENCE_HD void write(ColumnEnd end) const {
    Members::share(model_.rows, [&](int v) {
      std::memset(static_cast<void*>(out_ + v), 0, sizeof(Segment));
      tables_.samples[v].blind_rows = blind_rows_at(v);
    });
    Members::meet();
    if (Members::rank() == 0) {
      const int count = backtrack(end.kind);
      job_.counts[column_] = model_.settings.blind_height > 0 ? end_unseen_ground(count) : count;
      job_.costs[column_] = end.cost;
    }
    Members::meet();
    Members::share(job_.counts[column_], [&](int i) { measure(out_[i]); });
  }

 private:
  /// The prior allows no sky on a very far object, so the programme calls that an object at infinity.
  VERGENCE_HD bool is_far_sky(const Segment& segment) const {
    if (segment.kind != StixelClass::Object || segment.first == 0 || segment.disparity >= 0.5F) return false;
    return model_.ground_at(column_, segment.first) < 1 &&
           tables_.has_valid_rows(segment.first, segment.last + 1);
  }

  /// The top of a box fits no class, so the programme may call it ground between two objects.
  VERGENCE_HD Segment ground_or_top(const Segment& segment) const {
    const int middle = (segment.first + segment.last) / 2;
    const float mean = tables_.mean_between(segment.first, segment.last + 1);
    const float ground = model_.ground_at(column_, middle);
    const float excess = mean * model_.scale_at(column_, middle) - ground;
    if (segment.first > 0 && excess > std::max(2 * model_.settings.ground_sigma, 0.1F * ground))
      return {segment.first, segment.last, StixelClass::Object, mean};
    return {segment.first, segment.last, StixelClass::Ground, model_.ground_at(column_, segment.first)};
  }

  /// Near an object's base the ground has nearly its disparity, so the data says little about where
  /// they meet. The plane says it exactly.
  VERGENCE_HD void move_base(Segment& object, Segment& ground) const {
    const float meeting = std::nearbyint(model_.row_of_foot(column_, object.disparity));
    if (std::abs(meeting - static_cast<float>(object.first)) > static_cast<float>(model_.settings.base_reach))
      return;
    object.first = std::max(ground.first + 1, std::min<int>(static_cast<int>(meeting), object.last));
    if (object.first > ground.last + 1 && tables_.has_valid_rows(object.first, object.last + 1))
      object.disparity = tables_.mean_between(object.first, object.last + 1);
    ground.last = object.first - 1;
  }

  /// Returns the number of segments.
  VERGENCE_HD int backtrack(StixelClass kind) const {
    int count = 0;
    Segment above{};
    for (int last = model_.rows - 1; last >= 0;) {
      const RowLinks row = tables_.links[last];
      const Link link = kind == StixelClass::Ground   ? row.ground
                        : kind == StixelClass::Object ? row.object
                                                      : row.sky;
      Segment segment{link.first, static_cast<uint16_t>(last), kind,
                      kind == StixelClass::Object ? row.object_mean : 0.0F};
      if (kind == StixelClass::Ground) segment = ground_or_top(segment);
      if (segment.kind == StixelClass::Ground && above.kind == StixelClass::Object) move_base(above, segment);
      if (is_far_sky(segment)) segment = {segment.first, segment.last, StixelClass::Sky, 0};
      // A single row that was no ground only served to part two objects.
      if (kind != segment.kind && kind == StixelClass::Ground && link.first == last &&
          above.kind == StixelClass::Object) {
        above.first = link.first;
      } else {
        if (count > 0) out_[count - 1] = above;
        above = segment;
        ++count;
      }
      last = link.first - 1;
      kind = link.below;
    }
    out_[count - 1] = above;
    return count;
  }

  VERGENCE_HD float blind_rows_at(int v) const {
    constexpr float kLeastRows = 8;
    // Verges and cambered roads lie above or below the plane by up to this share of the camera's height.
    constexpr float kUnevenness = 0.25F;
    const StixelSettings& settings = model_.settings;
    const RowSample& row = tables_.samples[v];
    const float ground = tables_.facts[v].ground_disparity;
    const float allowed = std::max(2 * settings.ground_sigma / row.scale, kUnevenness * ground);
    // Holes below the first valid row are the image's border.
    const bool is_seen =
        row.value < 0 ? !tables_.has_valid_rows(0, v) : std::abs(row.value - ground) < allowed;
    return is_seen ? 0 : std::max(+kLeastRows, settings.blind_height * ground / model_.camera.baseline);
  }

  VERGENCE_HD std::optional<Segment> first_unseen(const Segment& ground) const {
    constexpr int kLoadedTogether = 8;  // A GPU then waits for memory once for all of them.
    int first = 0;
    int last = 0;
    float needed = kNever;
    bool is_tall = false;
    int doubt = 0;
    for (int bottom = ground.first; bottom <= ground.last; bottom += kLoadedTogether) {
      float loaded[kLoadedTogether];
      float any = 0;
      for (int i = 0; i < kLoadedTogether; ++i)
        any += loaded[i] = tables_.samples[std::min<int>(bottom + i, ground.last)].blind_rows;
      if (doubt == 0 && (any == 0 || is_tall)) continue;
      VERGENCE_UNROLL
      for (int i = 0; i < kLoadedTogether; ++i) {
        const int v = bottom + i;
        const float blind_rows = loaded[i];
        const bool is_unseen = blind_rows > 0 && v <= ground.last && (doubt > 0 || !is_tall);
        first = either(is_unseen && doubt == 0, v, first);
        needed = either(is_unseen && doubt == 0, blind_rows, needed);
        last = either(is_unseen, v, last);
        doubt = std::max(0, doubt + either(is_unseen, 1, -2));
        is_tall = is_tall || static_cast<float>(doubt) >= needed;
      }
    }
    if (!is_tall) return std::nullopt;
    return Segment{static_cast<uint16_t>(first), static_cast<uint16_t>(last), StixelClass::Object,
                   tables_.facts[first].ground_disparity};
  }

  /// Ground can win a stretch in which nothing fits, such as the reflections on a black car. Free space must
  /// have been seen, so such a stretch of a column's lowest ground becomes an object that stands at its
  /// start. Returns the new number of segments.
  VERGENCE_HD int end_unseen_ground(int count) const {
    const Segment ground = out_[count - 1];
    if (ground.kind != StixelClass::Ground) return count;
    const std::optional<Segment> unseen = first_unseen(ground);
    if (!unseen) return count;
    --count;
    if (unseen->last < ground.last) {
      out_[count++] = {static_cast<uint16_t>(unseen->last + 1), ground.last, ground.kind,
                       model_.ground_at(column_, unseen->last + 1)};
    }
    out_[count++] = *unseen;
    if (unseen->first > ground.first)
      out_[count++] = {ground.first, static_cast<uint16_t>(unseen->first - 1), ground.kind, ground.disparity};
    return count;
  }

  /// Above the ground, of the point with this levelled disparity on the boundary below row v.
  VERGENCE_HD float height_at(int v, float levelled) const {
    const float ground = model_.ground_at(column_, v - 1) + model_.ground_at(column_, v);
    const float scale = model_.scale_at(column_, v - 1) + model_.scale_at(column_, v);
    return model_.camera_height * (1 - ground / (levelled * scale));
  }

  VERGENCE_HD float height_of(const Segment& object) const {
    const int end = object.last + 1;
    if (model_.ground.a <= 0)
      return model_.camera.baseline * static_cast<float>(end - object.first) / object.disparity;
    const float upright = height_at(end, object.disparity);
    const float foot = height_at(object.first, object.disparity);
    // From above, an object's last rows show its top, which lies farther away but no higher.
    const float farthest = tables_.mean_between(end - divide_up(end - object.first, 8), end);
    const float top = farthest > 0 ? height_at(end, farthest) : upright;
    return (top > foot ? std::min(top, upright) : upright) - foot;
  }

  /// Gives an object its height, and the map's disparity in place of the levelled one.
  VERGENCE_HD void measure(Segment& segment) const {
    if (segment.kind != StixelClass::Object || segment.disparity <= 0) return;
    segment.height = height_of(segment);
    segment.disparity *= model_.scale_at(column_, (segment.first + segment.last) / 2);
  }

  const ProgrammeJob& job_;
  const StixelModel& model_;
  int column_;
  const ColumnTables& tables_;
  Segment* out_;
};

}  // namespace vergence
