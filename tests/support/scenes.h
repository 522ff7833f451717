#pragma once

#include <QTemporaryDir>
#include <opencv2/core.hpp>

#include "app/core/stereo_pair.h"
#include "app/params/presets.h"
#include "app/rig/view_correction.h"

namespace vergence::test {

inline const Path kSampleFolder = VERGENCE_SOURCE_DIR "/resources/samples/motorcycle";
inline const Path kTestData = VERGENCE_SOURCE_DIR "/tests/data";

struct ImagePair {
  cv::Mat left;
  cv::Mat right;

  SharedPair pair() const { return make_stereo_pair(left, right); }
};

/// Resamples the views through these tables, as a Rig would.
inline StereoPair resampled(const StereoPair& pair, const cv::Mat2f& left, const cv::Mat2f& right) {
  return ViewCorrection({}, {left, right}, pair).apply(pair);
}

/// Seeded noise, seen at one disparity everywhere.
ImagePair shifted_noise(cv::Size size, int disparity, int type = CV_8UC1);

/// A corner of the sample: small, and with real edges, occlusions and mismatches. Its disparities are
/// below 64.
ImagePair sample_crop();

/// The parameters of a preset or a parameter file, with this range in place of theirs.
Parameters preset_with_range(const std::string& name_or_file, DisparityRange range);

bool same_pixels(const cv::Mat& a, const cv::Mat& b);

/// The networks run in half precision on a GPU, so the devices agree only closely. Their own suites test
/// that.
inline bool uses_a_network(const Parameters& parameters) {
  return parameters.is(choices::kCostTypeLearned) || parameters.is_on(keys::kRefinePasses);
}

/// A folder that goes away with the test.
class Scratch {
 public:
  Path operator/(const std::string& name) const { return Path(folder_.path().toStdString()) / name; }
  Path write(const std::string& name, const std::string& bytes) const;
  Path write_image(const std::string& name, const cv::Mat& image) const;
  /// All names in it, hidden ones too, in order.
  QStringList names() const;

 private:
  QTemporaryDir folder_;
};

}  // namespace vergence::test
