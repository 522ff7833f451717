// FFmpeg takes whichever mode a Video4Linux driver answers with, so the mode is chosen here from its list.
#pragma once

#include <opencv2/core/types.hpp>
#include <string>
#include <vector>

namespace vergence {

/// What a camera device is asked for. Where a text is empty, the device's offer decides.
struct CameraMode {
  std::string size{};          ///< Such as "1280x480".
  std::string rate{};          ///< In frames a second.
  std::string pixel_format{};  ///< As the driver or FFmpeg names it, such as "MJPG" or "yuyv422".
};

struct DeviceMode {
  std::string format{};  ///< As the driver names it.
  cv::Size size{};
  double rate = 0;  ///< It is 0 if the driver does not tell.

  /// Such as "1280x480 at 30 Hz in MJPG".
  std::string text() const;
  /// Whether it has the size and the rate that were asked for.
  bool satisfies(const CameraMode& wanted) const;
};

inline bool is_camera_device(const std::string& address) {
  return address.starts_with("/dev/");
}

/// Throws Error if the size or the rate cannot be read.
void check_camera_mode(const CameraMode& mode);

/// Asks the driver, and lists the modes of the device's present size first. Throws Error with only the cause.
std::vector<DeviceMode> offered_modes(const std::string& device, const CameraMode& wanted);

/// Returns what to ask FFmpeg for. That is a raw format, unless only a compressed one is large or fast
/// enough, or the bus is full. Throws Error with only the cause, which lists the offer.
CameraMode choose_mode(const std::vector<DeviceMode>& offered, const CameraMode& wanted,
                       bool is_bus_full = false);

/// Explains a status of FFmpeg's that came from a device, as a clause.
std::string device_error_text(int status);

}  // namespace vergence
