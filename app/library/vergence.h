// Vergence for other programs. This header is the whole interface, and needs only the standard library.
// Every failure is a std::runtime_error with a sentence for the user, and leaves all objects usable.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace vergence {

/// Something to tell the user, as data.
struct Notice {
  /// A setting that answers the notice.
  struct Remedy {
    std::string setting;              ///< It is named as its flag is, without the dashes.
    std::vector<std::string> values;  ///< Those to choose from, if any can be proposed.
    std::string purpose;
  };

  std::string id;        ///< The kind, such as "vertical_offset".
  std::string severity;  ///< "info", "warning" or "error".
  std::string message;
  std::vector<Remedy> remedies;

  /// The message, with the remedies as this header names them.
  std::string text() const;
  /// Likewise with your own words for each setting and its values. An empty word leaves a remedy out.
  std::string text(const std::function<std::string(const Remedy&)>& word) const;
};

/// What the library throws.
class Failure : public std::runtime_error {
 public:
  explicit Failure(Notice cause) : std::runtime_error(cause.text()), notice(std::move(cause)) {}

  Notice notice;
};

enum class PixelType { UInt8, UInt16, Float32 };

/// An image or a map. Those that you give are read during the call, and those that you get keep themselves
/// alive.
struct Pixels {
  /// Bytes from one row, pixel or channel to the next. They may be negative.
  struct Steps {
    std::ptrdiff_t row;
    std::ptrdiff_t pixel;
    std::ptrdiff_t channel;
  };

  const void* data = nullptr;
  int width = 0;
  int height = 0;
  int channels = 1;  ///< 1 for grey, or 3 for blue, green and red, as in OpenCV.
  PixelType type = PixelType::UInt8;
  std::optional<Steps> steps{};  ///< Without them the values lie row by row with no gap, as all results do.
  bool is_on_gpu = false;        ///< `data` points into the memory of the matcher's GPU.
  std::shared_ptr<const void> owner{};

  template <class Value>
  const Value* values() const {
    return static_cast<const Value*>(data);
  }

  /// Writes an image on the host as .png or .tiff.
  void save(const std::filesystem::path& file) const;
};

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
  std::vector<std::uint8_t> outliers{};  ///< 255 consistent, 128 occluded, 64 no evidence, 0 mismatched.

  /// As .pfm, KITTI .png, .tiff, .exr or .npy.
  void save(const std::filesystem::path& file) const;
};

/// What cv::stereoCalibrate gives, with each matrix row by row.
struct StereoMatrices {
  std::array<int, 2> size{};  ///< The width and the height that they are for.
  std::array<double, 9> k1{};
  std::vector<double> d1{};
  std::array<double, 9> k2{};
  std::vector<double> d2{};
  std::array<double, 9> r{1, 0, 0, 0, 1, 0, 0, 0, 1};
  std::array<double, 3> t{};  ///< It is in metres, unless a baseline unit is given.
  bool fisheye = false;
};

/// The fields of ROS's sensor_msgs/CameraInfo.
struct CameraInfo {
  int width = 0;
  int height = 0;
  std::string distortion_model = "plumb_bob";
  std::vector<double> d{};
  std::array<double, 9> k{};
  std::array<double, 9> r{1, 0, 0, 0, 1, 0, 0, 0, 1};
  std::array<double, 12> p{};
  int binning_x = 0;
  int binning_y = 0;
  std::array<int, 4> roi{};  ///< x_offset, y_offset, width and height.
};

/// The left camera of the views as they were matched. Depth is fx × baseline_m / (disparity + doffs), or with
/// fy for a vertical rig.
struct RectifiedCamera {
  int width;
  int height;
  double fx;
  double fy;
  double cx;
  double cy;
  double baseline_m;
  double doffs;
  bool vertical;
  std::array<double, 9> rotation;  ///< From the raw left camera's frame to this one, row by row.
};

/// What is known of the cameras, and what is done to the views. Each member means what the flag of its name
/// means, and takes the place of what a parameter file says.
struct ViewOptions {
  std::vector<std::filesystem::path> calibration{};  ///< Its files, or their folder.
  std::string baseline_unit{};                       ///< "m", "cm", "mm" or "in".
  std::optional<double> focal{};                     ///< With the baseline, it describes a rectified pair.
  std::optional<double> baseline{};
  std::string rectify{};  ///< "auto", "calibration", "features" or "off".
  std::string bayer{};    ///< "auto", "off", "rggb", "bggr", "grbg" or "gbrg".
  std::optional<bool> swap{};
  std::optional<double> shift{};
  bool vertical = false;
  /// One of these may take the place of the calibration's files.
  std::optional<StereoMatrices> matrices{};
  std::optional<std::array<CameraInfo, 2>> camera_info{};
};

/// What a calibration says, as `vergence-cli calibration` shows it.
struct CalibrationSummary {
  std::string format;
  bool is_rectified = true;  ///< Whether it describes views that need no rectifying.
  std::optional<double> focal_px;
  std::optional<double> baseline_m;  ///< It is empty as long as its unit is unknown.
  std::vector<std::string> notices;
  std::vector<Notice> findings{};  ///< The notices as data.
};

CalibrationSummary summarise_calibration(const std::vector<std::filesystem::path>& files,
                                         const std::string& baseline_unit = {});
/// Likewise for the calibration in these options, wherever it comes from.
CalibrationSummary summarise_cameras(const ViewOptions& options);

/// The scores under the names of `vergence-cli eval --json`, such as "d1". A region that the truth does not
/// tell apart has none.
struct MapScores {
  std::map<std::string, double> non_occluded;
  std::map<std::string, double> all;
};

/// The left view's ground truth.
class TrueDisparity {
 public:
  /// Copies floats, of which those that are not finite are unknown. `occluded` has 8 bits, and is not 0 where
  /// the right view does not see a pixel.
  explicit TrueDisparity(const Pixels& values, const std::optional<Pixels>& occluded = {});
  /// Reads what --truth and --mask take.
  static TrueDisparity load(const std::filesystem::path& file, const std::filesystem::path& mask = {});

  Pixels values() const;

  /// `holes` is "fill", "bad" or "ignore".
  MapScores score(const Pixels& disparity, const std::string& holes = "fill") const;

 private:
  friend class StereoFrames;
  struct State;
  explicit TrueDisparity(std::shared_ptr<const State> state) : state_(std::move(state)) {}
  std::shared_ptr<const State> state_;
};

/// A pair as it was recorded.
struct StereoFrame {
  std::string name;
  Pixels left;
  Pixels right;
  std::optional<TrueDisparity> truth;
  std::vector<std::string> notices;
  std::vector<Notice> findings{};  ///< The notices as data.
  std::optional<double> time_s{};  ///< When it was taken, on the input's own clock.
};

/// Anything that the command line opens: two images, videos or folders, or one that holds both views.
class StereoFrames {
 public:
  explicit StereoFrames(const std::vector<std::filesystem::path>& inputs, const std::string& layout = "auto");

  std::size_t size() const;
  StereoFrame read(std::size_t index) const;
  /// They say what was left out or chosen.
  std::vector<std::string> notices() const;
  std::vector<Notice> findings() const;

 private:
  friend class StereoMatcher;
  struct State;
  std::shared_ptr<const State> state_;
};

/// One stixel, with the columns of a stixel file. What is not known is NaN.
struct StixelBox {
  std::string kind;  ///< "ground", "object" or "sky".
  int x;
  int width;
  int top;
  int bottom;
  float disparity;
  float distance_m;  ///< Ahead of the camera, along the ground.
  float height_m;
};

/// Which points a cloud file keeps, as --cloud-clean, --cloud-near and --cloud-far say it.
struct CloudOptions {
  bool clean = false;
  std::optional<double> nearest_m{};
  std::optional<double> farthest_m{};
};

/// One object, with the columns of an objects file. What is not known is NaN.
struct TrackedObject {
  std::int64_t id;
  float x_m;  ///< Its middle, to the right of the left camera.
  float z_m;  ///< Its near side, ahead along the ground.
  float width_m;
  float height_m;
  float vx_mps;  ///< Over the ground.
  float vz_mps;
  float ttc_s;
  float z_margin_m;
  float speed_margin_mps;
  std::array<int, 4> box;  ///< Its left, top, right and bottom pixel.
};

/// What is followed through a sequence, beside the camera and the flicker.
struct SequenceOptions {
  bool objects = false;
  bool scene = false;               ///< The frames are fused for save_scene.
  std::optional<double> voxel_m{};  ///< By default it is a fifth of the baseline.
};

/// A rigid motion, as a 4×4 matrix row by row.
using RigidMotion = std::array<double, 16>;

/// All that follows from one pair. The maps lie where the views lay, on the host or on the GPU. What goes
/// beyond disparity and outliers is computed when you ask, with the parameters of the time of the match.
class StereoResult {
 public:
  Pixels disparity() const;   ///< Floats in pixels; +infinity where there is none.
  Pixels outliers() const;    ///< 255 consistent, 128 occluded, 64 no evidence, 0 mismatched.
  Pixels confidence() const;  ///< Floats from 0 to 1.
  Pixels margin() const;      ///< The error in pixels that is exceeded one time in twenty, or +infinity.
  Pixels depth() const;       ///< Floats in metres; +infinity where there is none. It needs a camera.
  Pixels points() const;      ///< Likewise X, Y and Z, in the frame of the rectified left camera.
  std::vector<StixelBox> stixels() const;

  /// Both views as they were matched, on the host.
  std::array<Pixels, 2> views() const;

  /// Writes what the command line would. `kind` is "disparity", or a word of --also, such as "depth".
  void save(const std::filesystem::path& file, const std::string& kind = "disparity",
            const CloudOptions& cloud = {}) const;

  /// Returns once the GPU has finished the maps that you have asked for. Work on their stream needs no such
  /// wait.
  void wait() const;

  /// What there is to say about the pair, and about all that you have asked for so far.
  std::vector<std::string> notices() const;
  std::vector<Notice> findings() const;
  /// It is empty if there are no metres.
  std::optional<RectifiedCamera> camera() const;
  /// The time stamp of its frame, or the one that was given with its views.
  std::optional<double> time_s() const;

  // These need StereoMatcher::start_sequence.
  /// From this camera's coordinates to those of the frame before. It is empty for the first frame, where the
  /// way was lost, and without metres.
  std::optional<RigidMotion> motion() const;
  /// From this camera's coordinates to those of the first frame. Where the way was lost, the last one
  /// repeats.
  RigidMotion pose() const;
  std::optional<double> flicker() const;
  std::vector<TrackedObject> objects() const;

 private:
  friend class StereoMatcher;
  struct State;
  explicit StereoResult(std::shared_ptr<State> state) : state_(std::move(state)) {}
  std::shared_ptr<State> state_;
};

/// Which frame of a clip to rebuild, as the flags of `vergence-cli superres` say it.
struct ClipOptions {
  std::optional<std::size_t> reference{};      ///< By default it is the middle one.
  std::optional<std::array<int, 4>> region{};  ///< X, Y, width and height.
  std::string camera{};                        ///< For stereo files, "left" or "right".
  std::string layout = "auto";
};

/// Gives the same results as `vergence-cli`. It does one thing at a time, so other threads wait their turn.
class StereoMatcher {
 public:
  /// `device` is "auto", "cuda", "cpu", or a GPU by its number, such as "cuda:1".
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

  /// Matches with an .onnx file, or a .py file with match(left, right), as --network and --python say it.
  void set_network(const std::filesystem::path& file, const std::string& python = {});
  void set_view_options(const ViewOptions& options);

  /// Pairs go through the input check, as on the command line: a row offset is corrected, and swapped,
  /// identical or unrectified views are refused.
  void set_input_check(bool is_on);

  /// Long work asks `should_stop` now and then, from any of its threads, and fails once it is true.
  void set_stop_check(std::function<bool()> should_stop);

  /// What there is to say about the last pair or clip, such as that its rows were lined up. Before the
  /// first, they say if "auto" has fallen back to the CPU.
  std::vector<std::string> notices() const;
  std::vector<Notice> findings() const;
  /// The camera of the last pair. It is empty if that had no metres.
  std::optional<RectifiedCamera> camera() const;

  /// Once the range is set, pairs of one size and type are taken for the frames of one rig, and only the
  /// first is examined. Views on the GPU are worked on in `stream`, a cudaStream_t, and the call does not
  /// wait.
  StereoResult run(const Pixels& left, const Pixels& right, void* stream = nullptr,
                   std::optional<double> time_s = {});

  /// Uses the calibration that lies beside the files, if there is one.
  StereoResult run(const StereoFrames& frames, std::size_t index = 0);

  /// These start on a pair, with the present parameters, and do not wait for it. Keeping frames_in_flight()
  /// pairs submitted fills the GPU. The views lie on the host. `with_depth` has StereoResult::depth computed
  /// along the way.
  void submit(const Pixels& left, const Pixels& right, std::optional<double> time_s = {},
              bool with_depth = false);
  void submit(const StereoFrames& frames, std::size_t index, bool with_depth = false);
  /// Waits for the earliest submitted pair, and gives what run() would. Until all are received or discarded,
  /// the matcher takes no other pair, preset or options.
  StereoResult receive();
  void discard_submitted();
  static std::size_t frames_in_flight();

  /// Forgets the earlier frames. From now on the pairs of run() are followed as one sequence, in their order.
  void start_sequence(const SequenceOptions& options = {});
  /// These write what `vergence-cli odometry` would. `format` is "kitti" or "tum".
  void save_poses(const std::filesystem::path& file, const std::string& format = "kitti");
  void save_scene(const std::filesystem::path& file);
  /// Gives the views as run() would match them, on the host.
  std::array<Pixels, 2> rectify(const Pixels& left, const Pixels& right);

  /// Rebuilds one frame from those around it. The result has their type.
  Pixels super_resolve(const std::vector<Pixels>& frames, const ClipOptions& options = {});
  Pixels super_resolve(const std::vector<std::filesystem::path>& inputs, const ClipOptions& options = {});

  /// The short forms of run(). They copy the map, and check every pair.
  Disparities match(const std::filesystem::path& left, const std::filesystem::path& right);
  Disparities match(const PixelRows& left, const PixelRows& right);

 private:
  friend class StereoResult;
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace vergence
