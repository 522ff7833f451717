// Vergence for other programs. This header is the whole interface, and needs only the standard library.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

namespace vergence {

/// An 8-bit image that the caller owns.
struct PixelRows {
  const std::uint8_t* data = nullptr;
  int width = 0;
  int height = 0;
  int channels = 1;        ///< 1 for grey, or 3 for blue, green and red, as in OpenCV.
  std::size_t stride = 0;  ///< Bytes from one row to the next; 0 if there is no gap.
};

/// The left view's disparity, row by row from the top.
struct Disparities {
  int width = 0;
  int height = 0;
  std::vector<float> values{};           ///< In pixels; +infinity where there is none.
  std::vector<std::uint8_t> outliers{};  ///< 255 consistent, 128 occluded, 0 mismatched.

  /// As .pfm, KITTI .png, .tiff, .exr or .npy.
  void save(const std::filesystem::path& file) const;
};

/// Gives the same maps as `vergence-cli match`. One thread uses it. Every failure is a std::runtime_error
/// with a sentence for the user, and the matcher can be used again afterwards.
class StereoMatcher {
 public:
  /// `device` is "auto", "cuda" or "cpu".
  explicit StereoMatcher(const std::string& device = "auto");
  StereoMatcher(StereoMatcher&& other) noexcept;
  StereoMatcher& operator=(StereoMatcher&& other) noexcept;
  ~StereoMatcher();

  /// "CPU", or the GPU's name.
  std::string device() const;

  /// Replaces all parameters by those of a preset or a parameter file.
  void load_preset(const std::string& name_or_file);

  /// As `--set KEY=VALUE`. Until range.min or range.count is set, each pair gets a range of its own.
  void set(const std::string& key, const std::string& value);

  /// Each pair goes through the input check, as on the command line: a row offset is mended, and swapped,
  /// identical or unrectified views are refused. Turn it off once you trust the rig, to save its time.
  void set_input_check(bool is_on);

  /// What there is to say about the last pair, such as that its rows were lined up.
  const std::vector<std::string>& notices() const;

  /// Uses the calibration that lies beside the files, if there is one.
  Disparities match(const std::filesystem::path& left, const std::filesystem::path& right);

  /// Takes a rectified pair, or a raw one if the parameter file names its calibration.
  Disparities match(const PixelRows& left, const PixelRows& right);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace vergence
