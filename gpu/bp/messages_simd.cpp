#include <hwy/aligned_allocator.h>

#include "gpu/bp/messages.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/bp/messages_simd.cpp"
#include <hwy/foreach_target.h>

#include "gpu/runtime/cells-inl.h"

HWY_BEFORE_NAMESPACE();
namespace vergence::HWY_NAMESPACE {

/// Sends the messages of as many nodes at once as a vector has lanes.
template <class Cost>
class MessageSender {
 public:
  MessageSender(const LevelView<Cost>& level, const Smoothness& smoothness)
      : level_(level), smoothness_(smoothness), own_(hwy::AllocateAligned<float>(level.count * kRecord)) {}

  HWY_NOINLINE void send_row(int y, int colour) {
    for (int x = (y + colour) & 1; x < level_.width; x += 2 * kLanes) send(x, y);
    // Lanes beyond the row are no nodes, so take back what the first of them said.
    if (((level_.width + y) & 1) != colour) return;
    for (int i = 0; i < level_.count; ++i)
      level_.from(kRightSide)[level_.cell(level_.node(level_.width - 1, y), i)] = 0;
  }

 private:
  using Reals = hn::ScalableTag<float>;
  using Integers = hn::RebindToSigned<Reals>;
  using Vector = hn::Vec<Reals>;
  static constexpr int kLanes = HWY_MAX_BYTES / sizeof(float);
  /// A candidate's belief without each side's message, and then its index.
  static constexpr int kRecord = (kSideCount + 1) * kLanes;

  template <class T>
  static HWY_INLINE Vector load(const T* cells) {
    if constexpr (std::is_same_v<T, float>) {
      return hn::LoadU(Reals(), cells);
    } else {
      return hn::ConvertTo(Reals(), load_cells(Integers(), cells));
    }
  }

  static HWY_INLINE void store(Vector message, Cost* cells) {
    if constexpr (std::is_same_v<Cost, float>) {
      hn::StoreU(message, Reals(), cells);
    } else {
      store_cells(hn::ConvertTo(Integers(), hn::Add(message, hn::Set(Reals(), 0.5F))), Integers(), cells);
    }
  }

  HWY_INLINE void send(int x, int y) {
    const Reals d;
    const LevelView<Cost> level = level_;
    const int node = level.node(x, y);
    float* const own = own_.get();
    const auto edges = load_cells(Integers(), level.edges + node);
    Vector least[kSideCount];
    Vector jump[kSideCount];
    Vector cap[kSideCount];
    int neighbours[kSideCount];
    for (int side = 0; side < kSideCount; ++side) {
      const auto at_edge = hn::RebindMask(d, hn::TestBit(edges, hn::Set(Integers(), 1 << side)));
      jump[side] = hn::IfThenElse(at_edge, hn::Set(d, smoothness_.jump[1]), hn::Set(d, smoothness_.jump[0]));
      cap[side] = hn::IfThenElse(at_edge, hn::Set(d, smoothness_.cap[1]), hn::Set(d, smoothness_.cap[0]));
      least[side] = hn::Set(d, INFINITY);
      neighbours[side] = level.node(x + side_dx(side), y + side_dy(side));
    }

    for (int i = 0; i < level.count; ++i) {
      const size_t cell = level.cell(node, i);
      Vector in[kSideCount];
      for (int side = 0; side < kSideCount; ++side) in[side] = load(level.from(side) + cell);
      const Vector belief =
          hn::Add(load(level.data + cell), hn::Add(hn::Add(in[0], in[1]), hn::Add(in[2], in[3])));
      for (int side = 0; side < kSideCount; ++side) {
        const Vector without = hn::Sub(belief, in[side]);
        least[side] = hn::Min(least[side], without);
        hn::Store(without, d, own + i * kRecord + side * kLanes);
      }
      hn::Store(load(level.indices + cell), d, own + i * kRecord + kSideCount * kLanes);
    }

    for (int j = 0; j < level.count; ++j) {
      Vector theirs[kSideCount];
      Vector best[kSideCount];
      for (int side = 0; side < kSideCount; ++side) {
        theirs[side] = load(level.indices + level.cell(neighbours[side], j));
        best[side] = hn::Set(d, INFINITY);
      }
      for (const float* record = own; record < own + level.count * kRecord; record += kRecord) {
        const Vector index = hn::Load(d, record + kSideCount * kLanes);
        for (int side = 0; side < kSideCount; ++side) {
          const Vector step = hn::Mul(jump[side], hn::Abs(hn::Sub(index, theirs[side])));
          best[side] = hn::Min(best[side], hn::Add(hn::Load(d, record + side * kLanes), step));
        }
      }
      for (int side = 0; side < kSideCount; ++side) {
        store(hn::Min(hn::Sub(best[side], least[side]), cap[side]),
              level.from(opposite(side)) + level.cell(neighbours[side], j));
      }
    }
  }

  LevelView<Cost> level_;
  Smoothness smoothness_;
  hwy::AlignedFreeUniquePtr<float[]> own_;
};

template <class Cost>
void send_all(Device& device, const LevelView<Cost>& level, const Smoothness& smoothness, int colour) {
  device.parallel_for(level.height, [&](int begin, int end) {
    MessageSender<Cost> sender(level, smoothness);
    for (int y = begin; y < end; ++y) sender.send_row(y, colour);
  });
}

void send_floats(Device& device, const LevelView<float>& level, const Smoothness& smoothness, int colour) {
  send_all(device, level, smoothness, colour);
}

void send_shorts(Device& device, const LevelView<uint16_t>& level, const Smoothness& smoothness, int colour) {
  send_all(device, level, smoothness, colour);
}

}  // namespace vergence::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace vergence {

HWY_EXPORT(send_floats);
HWY_EXPORT(send_shorts);

void send_messages_on_cpu(Device& device, const LevelView<float>& level, const Smoothness& smoothness,
                          int colour) {
  HWY_DYNAMIC_DISPATCH(send_floats)(device, level, smoothness, colour);
}

void send_messages_on_cpu(Device& device, const LevelView<uint16_t>& level, const Smoothness& smoothness,
                          int colour) {
  HWY_DYNAMIC_DISPATCH(send_shorts)(device, level, smoothness, colour);
}

}  // namespace vergence
#endif
