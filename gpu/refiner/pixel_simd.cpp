#include "gpu/refiner/pixel.h"

#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/refiner/pixel_simd.cpp"
#include <hwy/foreach_target.h>
// This must follow foreach_target.h.
#include <hwy/contrib/math/math-inl.h>

#include "gpu/refiner/batch-inl.h"

HWY_BEFORE_NAMESPACE();
namespace vergence::HWY_NAMESPACE {

/// Replaces `Count` floats, a multiple of four, by `function(tag, vector)`, on the widest vectors that fit.
template <int Count, class Function>
HWY_INLINE void apply_to(float* values, const Function& function) {
  const hn::CappedTag<float, std::bit_floor(unsigned{Count})> d;
  constexpr int kLanes = hn::MaxLanes(d);
  for (int i = 0; i + kLanes <= Count; i += kLanes)
    hn::StoreU(function(d, hn::LoadU(d, values + i)), d, values + i);
  if constexpr (Count % kLanes != 0) apply_to<Count % kLanes>(values + Count - Count % kLanes, function);
}

struct CpuMaths {
  template <int Count>
  static void log(float* values) {
    apply_to<Count>(values, [](auto d, auto x) HWY_ATTR { return hn::Log(d, x); });
  }

  template <int Count>
  static void asinh(float* values) {
    // Highway's own takes twice as long, for a relative precision near 0 that is not needed here.
    apply_to<Count>(values, [](auto d, auto x) HWY_ATTR {
      return hn::CopySign(hn::Log(d, hn::Abs(x) + hn::Sqrt(hn::MulAdd(x, x, hn::Set(d, 1)))), x);
    });
  }

  template <int Count>
  static void exp(float* values) {
    apply_to<Count>(values, [](auto d, auto x) HWY_ATTR { return hn::Exp(d, x); });
  }
};

// Flattening compiles the shared code for each pixel with this instruction set.
HWY_FLATTEN void run_stem_rows(const PassEnd& work, int begin, int end) {
  multiply_rows(
      work.layer, kPaddedInputs, work.finest.channels, work.finest.width, begin, end,
      [&](const Batch& batch, int member, int x, int y) HWY_ATTR {
        float inputs[kPaddedInputs];
        work.pass.write_inputs<CpuMaths>(x, y, inputs);
        batch.put(member, inputs, kPaddedInputs);
      },
      [&](const Batch& sums, int member, int x, int y)
          HWY_ATTR { take_sums(sums, member, work.layer, nullptr, channels_at(work.finest, x, y)); });
}

HWY_FLATTEN void run_head_rows(const PassEnd& work, int begin, int end) {
  multiply_rows(
      work.layer, work.finest.channels, kPaddedOutputs, work.pass.current.width, begin, end,
      [&](const Batch& batch, int member, int x, int y)
          HWY_ATTR { batch.put(member, channels_at(work.finest, x, y), work.finest.channels); },
      [&](const Batch& sums, int member, int x, int y) HWY_ATTR {
        float outputs[kPaddedOutputs];
        take_sums(sums, member, work.layer, nullptr, outputs);
        work.pass.read_outputs<CpuMaths>(x, y, outputs);
      });
}

}  // namespace vergence::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace vergence {

HWY_EXPORT(run_stem_rows);
HWY_EXPORT(run_head_rows);

void run_stem_on_cpu(Device& device, const PassEnd& work) {
  device.parallel_for(work.finest.height, [&](int begin, int end) {
    HWY_DYNAMIC_DISPATCH(run_stem_rows)(work, begin, end);
  });
}

void run_head_on_cpu(Device& device, const PassEnd& work) {
  device.parallel_for(work.pass.current.height, [&](int begin, int end) {
    HWY_DYNAMIC_DISPATCH(run_head_rows)(work, begin, end);
  });
}

}  // namespace vergence
#endif
