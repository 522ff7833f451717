#include <vector>

#include "gpu/aggregate/aggregate_kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/aggregate/aggregate_simd.cpp"
#include <hwy/foreach_target.h>

#include "gpu/runtime/cells-inl.h"

HWY_BEFORE_NAMESPACE();
namespace vergence::HWY_NAMESPACE {

/// Runs along one row or column, `max_arm` pixels ahead of what it writes. Rows sum costs; columns sum
/// the rows' sums and counts, and divide.
template <bool Vertical>
class LineSummer {
 public:
  explicit LineSummer(const CrossJob& job)
      : job_(job),
        ring_mask_(job.ring_size() - 1),
        sums_(job.ring_size() * job.shape.stride),
        counts_(sums_.size()) {}

  template <class In, class Out>
  void run(int line, const In* from, Out* to) {
    const int length = Vertical ? job_.shape.height : job_.shape.width;
    for (int position = -1; position < length + job_.max_arm; ++position) {
      if (Vertical) prefetch_cells(from + offset(line, clamp_index(position + 3, length)), job_.shape.stride);
      accumulate(position, from + offset(line, clamp_index(position, length)));
      const int centre = position - job_.max_arm;
      if (centre >= 0) write(Vertical ? line : centre, Vertical ? centre : line, to + offset(line, centre));
    }
  }

 private:
  using Tag = hn::ScalableTag<int32_t>;
  static constexpr int kLanes = HWY_MAX_BYTES / sizeof(int32_t);

  size_t offset(int line, int position) const {
    return Vertical ? job_.shape.offset(line, position) : job_.shape.offset(position, line);
  }

  // Only differences of running sums are used, so they may start anywhere and wrap around.
  template <class In>
  void accumulate(int position, const In* cells) {
    const Tag d;
    const int stride = job_.shape.stride;
    const int before = ((position - 1) & ring_mask_) * stride;
    const int slot = (position & ring_mask_) * stride;
    int32_t* const sums = sums_.data();
    int32_t* const counts = counts_.data();
    for (int i = 0; i < stride; i += kLanes) {
      auto value = load_cells(d, cells + i);
      if constexpr (Vertical) {
        hn::StoreU(hn::Add(hn::LoadU(d, counts + before + i), hn::And(value, hn::Set(d, kCountMask))), d,
                   counts + slot + i);
        value = hn::ShiftRight<kCountBits>(value);
      }
      hn::StoreU(hn::Add(hn::LoadU(d, sums + before + i), value), d, sums + slot + i);
    }
  }

  template <class Out>
  void write(int x, int y, Out* cells) const {
    const Tag d;
    const hn::RebindToFloat<Tag> real;
    const int stride = job_.shape.stride;
    const int back_arm = Vertical ? kUpArm : kLeftArm;
    const auto own_back = hn::Set(d, job_.left_arms(x, y, back_arm));
    const auto own_forth = hn::Set(d, job_.left_arms(x, y, back_arm + 1));
    const uint8_t* const right_back = job_.right_arms_at(x, y, back_arm);
    const uint8_t* const right_forth = job_.right_arms_at(x, y, back_arm + 1);
    const auto centre = hn::Set(d, Vertical ? y : x);
    const auto mask = hn::Set(d, ring_mask_);
    const auto pitch = hn::Set(d, stride);
    const auto one = hn::Set(d, 1);
    const auto lane = hn::Iota(d, 0);
    for (int i = 0; i < stride; i += kLanes) {
      const auto back = hn::Add(hn::Min(own_back, load_cells(d, right_back + i)), one);
      const auto forth = hn::Min(own_forth, load_cells(d, right_forth + i));
      const auto before = hn::Add(hn::Mul(hn::And(hn::Sub(centre, back), mask), pitch), lane);
      const auto last = hn::Add(hn::Mul(hn::And(hn::Add(centre, forth), mask), pitch), lane);
      const auto sum = hn::Sub(hn::GatherIndex(d, &sums_[i], last), hn::GatherIndex(d, &sums_[i], before));
      if constexpr (Vertical) {
        const auto count =
            hn::Sub(hn::GatherIndex(d, &counts_[i], last), hn::GatherIndex(d, &counts_[i], before));
        store_cells(hn::NearestInt(hn::Div(hn::ConvertTo(real, sum), hn::ConvertTo(real, count))), d,
                    cells + i);
      } else {
        store_cells(hn::Or(hn::ShiftLeft<kCountBits>(sum), hn::Add(back, forth)), d, cells + i);
      }
    }
  }

  CrossJob job_;
  int ring_mask_;
  std::vector<int32_t> sums_;
  std::vector<int32_t> counts_;
};

template <class Cell>
void cross_pass(Device& device, const CrossJob& job, const Cell* from, Cell* to) {
  device.parallel_for(job.shape.height, [&](int begin, int end) {
    LineSummer<false> summer(job);
    for (int y = begin; y < end; ++y) summer.run(y, from, job.row_sums);
  });
  device.parallel_for(job.shape.width, [&](int begin, int end) {
    LineSummer<true> summer(job);
    for (int x = begin; x < end; ++x) summer.run(x, job.row_sums, to);
  });
}

template <class Cell>
HWY_NOINLINE void square_rows(const VolumeView<const Cell> from, Cell* to, int begin, int end) {
  const hn::ScalableTag<hwy::MakeSigned<hwy::MakeWide<Cell>>> d;
  const int lanes = static_cast<int>(hn::Lanes(d));
  for (int y = begin; y < end; ++y) {
    const Cell* rows[3] = {from.at(0, std::max(0, y - 1)), from.at(0, y),
                           from.at(0, std::min(from.height - 1, y + 1))};
    for (int x = 0; x < from.width; ++x) {
      const size_t columns[3] = {from.offset(std::max(0, x - 1), 0), from.offset(x, 0),
                                 from.offset(std::min(from.width - 1, x + 1), 0)};
      Cell* const out = to + from.offset(x, y);
      for (int i = 0; i < from.stride; i += lanes) {
        auto sum = hn::Zero(d);
        for (const Cell* row : rows) {
          for (const size_t column : columns) sum = hn::Add(sum, load_cells(d, row + column + i));
        }
        if constexpr (sizeof(Cell) == 1) {
          constexpr int kOneNinth = 7282;
          store_cells(hn::MulHigh(hn::Add(sum, hn::Set(d, 4)), hn::Set(d, kOneNinth)), d, out + i);
        } else {
          const hn::RebindToFloat<decltype(d)> real;
          store_cells(hn::NearestInt(hn::Mul(hn::ConvertTo(real, sum), hn::Set(real, 1.0F / 9))), d, out + i);
        }
      }
    }
  }
}

void narrow_cross_pass(Device& device, const CrossJob& job, const uint8_t* from, uint8_t* to) {
  cross_pass(device, job, from, to);
}

void wide_cross_pass(Device& device, const CrossJob& job, const uint16_t* from, uint16_t* to) {
  cross_pass(device, job, from, to);
}

void narrow_square_pass(Device& device, const VolumeView<const uint8_t>& from, uint8_t* to) {
  device.parallel_for(from.height, [&](int begin, int end) { square_rows(from, to, begin, end); });
}

void wide_square_pass(Device& device, const VolumeView<const uint16_t>& from, uint16_t* to) {
  device.parallel_for(from.height, [&](int begin, int end) { square_rows(from, to, begin, end); });
}

}  // namespace vergence::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace vergence {

HWY_EXPORT(narrow_cross_pass);
HWY_EXPORT(wide_cross_pass);
HWY_EXPORT(narrow_square_pass);
HWY_EXPORT(wide_square_pass);

void cross_pass_on_cpu(Device& device, const CrossJob& job, const uint8_t* from, uint8_t* to) {
  HWY_DYNAMIC_DISPATCH(narrow_cross_pass)(device, job, from, to);
}

void cross_pass_on_cpu(Device& device, const CrossJob& job, const uint16_t* from, uint16_t* to) {
  HWY_DYNAMIC_DISPATCH(wide_cross_pass)(device, job, from, to);
}

void square_pass_on_cpu(Device& device, const VolumeView<const uint8_t>& from, uint8_t* to) {
  HWY_DYNAMIC_DISPATCH(narrow_square_pass)(device, from, to);
}

void square_pass_on_cpu(Device& device, const VolumeView<const uint16_t>& from, uint16_t* to) {
  HWY_DYNAMIC_DISPATCH(wide_square_pass)(device, from, to);
}

}  // namespace vergence
#endif
