#pragma once

#include <map>
#include <mutex>

#include "app/core/levels.h"
#include "app/source/source.h"

namespace vergence {

/// A frame's images as they are stored: grey or BGR, of any depth.
struct StoredViews {
  cv::Mat left;
  cv::Mat right{};            ///< It is empty for the frames of one camera.
  std::vector<Path> files{};  ///< They are those of StereoPair::files.
};

/// What all sources of stored images share: one gain for a whole sequence, and the search for a calibration.
class DecodingSource : public Source {
 public:
  SharedPair read(size_t index) const final;

 protected:
  virtual StoredViews decode(size_t index) const = 0;
  SharedPair pair_of(const StoredViews& views) const;

  /// Describes a frame in one or two files, with the calibration that its data set names or that lies beside
  /// it.
  FrameInfo describe_files(std::string name, const std::vector<Path>& files,
                           std::optional<double> time_s) const;

 private:
  const Levels& sequence_levels() const;

  mutable std::mutex levels_mutex_;
  mutable std::optional<Levels> levels_;
  mutable std::mutex calibration_mutex_;
  mutable std::map<Path, std::vector<Path>> calibration_by_folder_;
};

}  // namespace vergence
