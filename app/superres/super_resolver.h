#pragma once

#include <functional>

#include "app/core/finding.h"
#include "app/params/parameters.h"
#include "app/source/source.h"
#include "gpu/runtime/device.h"

namespace vergence {

enum class Camera { Left, Right };

inline constexpr std::array<std::string_view, 2> kCameraNames = {"left", "right"};

struct SuperresRequest {
  SharedSource source;  ///< Its frames are used as they were recorded: neither swapped nor rectified.
  Camera camera = Camera::Left;
  size_t reference = 0;
  Parameters parameters{};
  cv::Rect region{};  ///< The part of the reference to rebuild, in its pixels; empty means all.

  bool operator==(const SuperresRequest&) const = default;
};

struct SuperresResult {
  SuperresRequest request;
  cv::Size frame_size;
  /// This is the request's region, cut to the frame. The images are `superres.scale` times its size.
  cv::Rect region;
  cv::Mat image;  ///< It has grey or BGR floats from 0 to 1.
  cv::Mat
      bicubic;  ///< This is the reference frame, merely enlarged. It is there only if reports were asked for.
  double gain = 1;    ///< This is the reference frame's HostPicture::gain.
  int depth = CV_8U;  ///< And this is its HostPicture::depth.

  Parameters chosen;             ///< These are the request's, with a value for each that was automatic.
  Parameters standard;           ///< Likewise, but with the values that hold where the clip favours no other.
  std::vector<double> energies;  ///< There is one for the start, and one for each iteration so far.
  bool is_final = false;
  std::vector<size_t> frames_used;
  Findings notices;  ///< Which frames were left out, and why.

  std::string device;
  double motion_ms = 0;  ///< It covers reading frames and measuring motion, which may be cached.
  double solve_ms = 0;
};

using SharedSuperres = std::shared_ptr<const SuperresResult>;

/// Says which automatic parameters the clip decided, and which kept their standard values. It is empty if
/// none was automatic.
std::string chosen_text(const SuperresResult& result);

/// Rebuilds frames on a device. It keeps the decoded frames and the motion around the latest reference.
class SuperResolver {
 public:
  using Report = std::function<void(const SharedSuperres&)>;

  explicit SuperResolver(Device& device);
  SuperResolver(const SuperResolver&) = delete;
  SuperResolver& operator=(const SuperResolver&) = delete;
  ~SuperResolver();

  /// `report` gets results on the way: the bicubic start, then some twenty a second at most.
  /// Throws Error or Cancelled, and can be used again afterwards.
  SharedSuperres resolve(const SuperresRequest& request, const Report& report = {});

  /// The time of the solver alone, from the samples on the device to the image on the device.
  struct Timing {
    double total_ms;
    int iterations;
  };
  Timing time_solver(const SuperresRequest& request);

 private:
  struct Cache;

  Device& device_;
  std::unique_ptr<Cache> cache_;
};

}  // namespace vergence
