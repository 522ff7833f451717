#include "gpu/refine/margin.h"

#include "gpu/runtime/for_each.h"

namespace vergence {
namespace {

struct EstimateMargins {
  MarginEstimate estimate;
  ImageView<float> margin;

  VERGENCE_HD void operator()(int x, int y) const { margin(x, y) = estimate.at(x, y); }
};

struct FinishMargins {
  ImageView<const float> predicted;
  ImageView<const float> disparity;
  ImageView<const uint8_t> classes;
  ImageView<float> margin;

  VERGENCE_HD void operator()(int x, int y) const {
    const bool has_none = disparity(x, y) == kInvalidDisparity || classes(x, y) == kNoEvidence;
    margin(x, y) =
        has_none ? float{kInvalidDisparity} : MarginEstimate::with_error_of_optics(predicted(x, y));
  }
};

}  // namespace

Image<float> estimate_margins(Device& device, const MarginEstimate& estimate) {
  Image<float> margin(device, estimate.disparity.width, estimate.disparity.height);
  for_each(device, margin.width(), margin.height(), EstimateMargins{estimate, margin.writable()});
  return margin;
}

Image<float> finish_margins(Device& device, const Image<float>& margin, const DisparityMap& disparity,
                            const OutlierMap& classes) {
  Image<float> finished(device, margin.width(), margin.height());
  for_each(device, margin.width(), margin.height(),
           FinishMargins{margin.view(), disparity.view(), classes.view(), finished.writable()});
  return finished;
}

}  // namespace vergence
