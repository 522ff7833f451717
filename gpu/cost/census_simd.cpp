#include <hwy/cache_control.h>

#include <array>
#include <vector>

#include "gpu/cost/census_kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/cost/census_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace vergence::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

void census_rows(ImageView<const uint16_t> grey, CensusWindow window, ImageView<uint64_t> descriptors,
                 int begin, int end) {
  const hn::ScalableTag<int16_t> d;
  const int lanes = static_cast<int>(hn::Lanes(d));
  const int columns = round_up(grey.width, lanes);
  const int pitch = columns + window.width - 1;

  // The rows with their borders, offset to signed values because only those compare in one instruction.
  std::vector<int16_t> padded(static_cast<size_t>(pitch) * (end - begin + window.height - 1));
  for (int row = 0; row < end - begin + window.height - 1; ++row) {
    const uint16_t* from = grey.row(clamp_index(begin + row - window.height / 2, grey.height));
    int16_t* first = padded.data() + static_cast<size_t>(row) * pitch;
    int16_t* inside = first + window.width / 2;
    for (int x = 0; x < grey.width; ++x) inside[x] = static_cast<int16_t>(from[x] ^ 0x8000);
    std::fill(first, inside, inside[0]);
    std::fill(inside + grey.width, first + pitch, inside[grey.width - 1]);
  }

  std::vector<int> neighbours;
  for (int i = 0; i <= window.bits(); ++i) {
    if (i != window.bits() / 2) neighbours.push_back(i / window.width * pitch + i % window.width);
  }

  std::vector<int16_t> quarters(static_cast<size_t>(columns) * 4 * window.words());
  for (int y = begin; y < end; ++y) {
    for (int x = 0; x < columns; x += lanes) {
      const int16_t* corner = padded.data() + static_cast<size_t>(y - begin) * pitch + x;
      const auto centre = hn::LoadU(d, corner + window.height / 2 * pitch + window.width / 2);
      for (int first_bit = 0; first_bit < window.bits(); first_bit += 16) {
        auto bits = hn::Zero(d);
        for (int bit = std::min(first_bit + 16, window.bits()) - 1; bit >= first_bit; --bit) {
          const auto darker = hn::Lt(hn::LoadU(d, corner + neighbours[bit]), centre);
          bits = hn::Sub(hn::Add(bits, bits), hn::VecFromMask(d, darker));
        }
        hn::StoreU(bits, d, &quarters[first_bit / 16 * columns + x]);
      }
    }
    for (int word = 0; word < window.words(); ++word) {
      const auto* parts = reinterpret_cast<const uint16_t*>(&quarters[word * 4 * columns]);
      uint64_t* out = descriptors.row(y, word);
      for (int x = 0; x < grey.width; ++x) {
        out[x] = parts[x] | uint64_t{parts[columns + x]} << 16 | uint64_t{parts[2 * columns + x]} << 32 |
                 uint64_t{parts[3 * columns + x]} << 48;
      }
    }
  }
}

/// Where one instruction counts the bits of each byte, descriptors are compared byte by byte, and elsewhere
/// by nibbles.
constexpr bool kCountsBits = HWY_TARGET == HWY_AVX3_DL || HWY_ARCH_ARM;
constexpr int kPlanesForByte = kCountsBits ? 1 : 2;

/// Entry [a][b] is the Hamming distance between the nibbles a and b.
alignas(16) constexpr auto kNibbleDistances = [] {
  std::array<std::array<uint8_t, 16>, 16> table{};
  for (unsigned a = 0; a < 16; ++a) {
    for (unsigned b = 0; b < 16; ++b) table[a][b] = __builtin_popcount(a ^ b);
  }
  return table;
}();

/// One row of the right descriptors as a plane for each byte or nibble, mirrored, so that one load gives it
/// for consecutive disparities.
class DescriptorPlanes {
 public:
  explicit DescriptorPlanes(const HammingJob& job)
      : pitch_(round_up(job.cost.width + job.cost.stride, 64)),
        last_match_(job.cost.width - 1 - job.cost.range.min),
        width_(job.cost.width),
        bytes_(divide_up(job.bits, 8)),
        planes_(static_cast<size_t>(pitch_) * kPlanesForByte * bytes_),
        outside_(pitch_) {
    for (int i = 0; i < pitch_; ++i) outside_[i] = job.right.has_column(last_match_ - i) ? 0 : 0xFF;
  }

  void fill(const ImageView<const uint64_t>& right, int y) {
    const hn::ScalableTag<uint8_t> d;
    const int first = std::max(0, last_match_ - (width_ - 1));
    const int last = std::min(pitch_ - 1, last_match_);
    const int last_match = last_match_;
    for (int byte = 0; byte < bytes_; ++byte) {
      const auto* from = reinterpret_cast<const uint8_t*>(right.row(y, byte / 8)) + byte % 8;
      uint8_t* low = &planes_[kPlanesForByte * byte * pitch_];
#pragma GCC unroll 8
      for (ptrdiff_t i = first; i <= last; ++i) low[i] = from[8 * (last_match - i)];
      for (int i = 0; i < pitch_ && !kCountsBits; i += static_cast<int>(hn::Lanes(d))) {
        const auto both = hn::LoadU(d, low + i);
        hn::StoreU(hn::ShiftRight<4>(both), d, low + pitch_ + i);
        hn::StoreU(hn::And(both, hn::Set(d, 15)), d, low + i);
      }
    }
  }

  int pitch() const {
    return pitch_;
  }
  int bytes() const {
    return bytes_;
  }
  const uint8_t* matches_of(int x) const {
    return &planes_[width_ - 1 - x];
  }
  const uint8_t* outside_mask_of(int x) const {
    return &outside_[width_ - 1 - x];
  }

 private:
  int pitch_;
  int last_match_;
  int width_;
  int bytes_;
  std::vector<uint8_t> planes_;
  std::vector<uint8_t> outside_;
};

/// Gives each descriptor in a row 16 bytes a word: its own, or for each nibble the offset of its row in
/// kNibbleDistances.
void spread_descriptors(const ImageView<const uint64_t> descriptors, int y, uint8_t* offsets) {
  const hn::Full128<uint8_t> d;
  for (int x = 0; x < descriptors.width; ++x) {
    for (int word = 0; word < descriptors.channels; ++word, offsets += 16) {
      const auto bytes = hn::BitCast(d, hn::Set(hn::Full128<uint64_t>(), descriptors(x, y, word)));
      hn::StoreU(hn::InterleaveLower(d, kCountsBits ? bytes : hn::ShiftLeft<4>(bytes),
                                     hn::And(bytes, hn::Set(d, 0xF0))),
                 d, offsets);
    }
  }
}

/// Writes `Vectors` vectors of one pixel's costs, from disparity `index` on. `left` comes from
/// spread_descriptors.
template <int Vectors>
HWY_INLINE void hamming_cells(const HammingJob& job, const uint8_t* left, const DescriptorPlanes& right,
                              int x, int y, int index) {
  const hn::ScalableTag<uint8_t> d;
  const hn::ScalableTag<int16_t> wide;
  const size_t lanes = hn::Lanes(d);
  hn::Vec<decltype(d)> distance[Vectors];
  for (auto& sum : distance) sum = hn::Zero(d);

  const uint8_t* plane = right.matches_of(x) + index;
  const ptrdiff_t pitch = right.pitch();
  const auto* const tables = reinterpret_cast<const uint8_t*>(kNibbleDistances.data());
  const auto add_nibble = [&](uint8_t table_offset, const uint8_t* others) HWY_ATTR {
    const auto table = hn::LoadDup128(d, tables + table_offset);
    for (int v = 0; v < Vectors; ++v)
      distance[v] = hn::Add(distance[v], hn::TableLookupBytes(table, hn::LoadU(d, others + v * lanes)));
  };
  for (const uint8_t* const end = left + 2 * right.bytes(); left < end;
       left += 2, plane += kPlanesForByte * pitch) {
    if constexpr (kCountsBits) {
      const auto own = hn::Set(d, left[0]);
      for (int v = 0; v < Vectors; ++v)
        distance[v] =
            hn::Add(distance[v], hn::PopulationCount(hn::Xor(own, hn::LoadU(d, plane + v * lanes))));
    } else {
      add_nibble(left[0], plane);
      add_nibble(left[1], plane + pitch);
    }
  }

  const auto scale = hn::Set(wide, job.scale);
  const auto half = hn::Set(wide, 128);
  const auto low_byte = hn::Set(wide, 0xFF);
  uint8_t* out = job.cost.at(x, y) + index;
  for (int v = 0; v < Vectors; ++v) {
    const auto pairs = hn::BitCast(wide, distance[v]);
    const auto even = hn::ShiftRight<8>(hn::Add(hn::Mul(hn::And(pairs, low_byte), scale), half));
    const auto odd = hn::AndNot(low_byte, hn::Add(hn::Mul(hn::ShiftRight<8>(pairs), scale), half));
    const auto cost = hn::Min(hn::BitCast(d, hn::Or(even, odd)), hn::Set(d, job.cap));
    const auto outside = hn::MaskFromVec(hn::LoadU(d, right.outside_mask_of(x) + index + v * lanes));
    hn::Stream(hn::IfThenElse(outside, hn::Set(d, job.outside_cost), cost), d, out + v * lanes);
  }
}

void hamming_rows(const HammingJob& shared_job, int begin, int end) {
  const HammingJob job = shared_job;
  const int lanes = static_cast<int>(hn::Lanes(hn::ScalableTag<uint8_t>()));
  DescriptorPlanes right(job);
  const size_t nibbles = size_t{16} * job.left.channels;
  std::vector<uint8_t> left_row(nibbles * job.cost.width);
  for (int y = begin; y < end; ++y) {
    right.fill(job.right, y);
    spread_descriptors(job.left, y, left_row.data());
    const uint8_t* left = left_row.data();
    for (int x = 0; x < job.cost.width; ++x, left += nibbles) {
      int index = 0;
      for (; index + 4 * lanes <= job.cost.stride; index += 4 * lanes)
        hamming_cells<4>(job, left, right, x, y, index);
      const int rest = (job.cost.stride - index) / lanes;
      if (rest == 3) hamming_cells<3>(job, left, right, x, y, index);
      if (rest == 2) hamming_cells<2>(job, left, right, x, y, index);
      if (rest == 1) hamming_cells<1>(job, left, right, x, y, index);
    }
  }
  hwy::FlushStream();
}

}  // namespace vergence::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
#include "gpu/runtime/cell_dispatch.h"

namespace vergence {

HWY_EXPORT(census_rows);
HWY_EXPORT(hamming_rows);

void census_on_cpu(Device& device, ImageView<const uint16_t> grey, CensusWindow window,
                   ImageView<uint64_t> descriptors) {
  device.parallel_for(grey.height, [&](int begin, int end) {
    HWY_DYNAMIC_DISPATCH(census_rows)(grey, window, descriptors, begin, end);
  });
}

void hamming_on_cpu(Device& device, const HammingJob& job) {
  device.parallel_for(job.cost.height, [&](int begin, int end) {
    VERGENCE_DISPATCH_CELLS(hamming_rows, job.cost)(job, begin, end);
  });
}

}  // namespace vergence
#endif
