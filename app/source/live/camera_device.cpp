#include "app/source/live/camera_device.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <linux/videodev2.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <memory>
#include <string_view>
#include <tuple>

#include "app/core/words.h"
#include "app/source/video/ffmpeg.h"
#include "gpu/runtime/error.h"

namespace vergence {
namespace {

struct DeviceFormat {
  std::string_view driver_name;
  std::string_view ffmpeg_name;
  bool is_compressed = false;
};

constexpr auto kDeviceFormats = std::to_array<DeviceFormat>({{"MJPG", "mjpeg", true},
                                                             {"JPEG", "mjpeg", true},
                                                             {"H264", "h264", true},
                                                             {"YUYV", "yuyv422"},
                                                             {"UYVY", "uyvy422"},
                                                             {"GREY", "gray"},
                                                             {"Y16", "gray16le"},
                                                             {"NV12", "nv12"},
                                                             {"YU12", "yuv420p"},
                                                             {"422P", "yuv422p"},
                                                             {"RGB3", "rgb24"},
                                                             {"BGR3", "bgr24"},
                                                             {"BA81", "bayer_bggr8"},
                                                             {"GBRG", "bayer_gbrg8"},
                                                             {"GRBG", "bayer_grbg8"},
                                                             {"RGGB", "bayer_rggb8"}});

const DeviceFormat* device_format_named(const std::string& name) {
  const std::string folded = case_folded(name);
  for (const DeviceFormat& format : kDeviceFormats) {
    if (folded == case_folded(format.driver_name) || folded == format.ffmpeg_name) return &format;
  }
  return nullptr;
}

std::string ffmpeg_format_name(const std::string& name) {
  const DeviceFormat* format = device_format_named(name);
  return format != nullptr ? std::string(format->ffmpeg_name) : name;
}

cv::Size wanted_size(const CameraMode& mode) {
  cv::Size size;
  if (!mode.size.empty() && av_parse_video_size(&size.width, &size.height, mode.size.c_str()) < 0)
    throw Error(fmt::format("A camera's size is written as 1280x480, not as '{}'.", mode.size));
  return size;
}

double wanted_rate(const CameraMode& mode) {
  AVRational rate{0, 1};
  if (!mode.rate.empty() && av_parse_video_rate(&rate, mode.rate.c_str()) < 0)
    throw Error(fmt::format("A camera's rate is a number of frames a second, not '{}'.", mode.rate));
  return av_q2d(rate);
}

/// Of a range of sizes, it lists the largest and the one that is wanted.
std::vector<cv::Size> offered_sizes(int device, uint32_t format, cv::Size wanted) {
  std::vector<cv::Size> sizes;
  v4l2_frmsizeenum entry{};
  for (entry.pixel_format = format; ioctl(device, VIDIOC_ENUM_FRAMESIZES, &entry) == 0; ++entry.index) {
    if (entry.type == V4L2_FRMSIZE_TYPE_DISCRETE) {
      sizes.emplace_back(entry.discrete.width, entry.discrete.height);
      continue;
    }
    const cv::Size largest = sizes.emplace_back(entry.stepwise.max_width, entry.stepwise.max_height);
    if (!wanted.empty() && wanted.width <= largest.width && wanted.height <= largest.height)
      sizes.push_back(wanted);
  }
  return sizes;
}

std::vector<double> offered_rates(int device, uint32_t format, cv::Size size) {
  std::vector<double> rates;
  v4l2_frmivalenum entry{};
  entry.pixel_format = format;
  entry.width = size.width;
  entry.height = size.height;
  for (; ioctl(device, VIDIOC_ENUM_FRAMEINTERVALS, &entry) == 0 && entry.type == V4L2_FRMIVAL_TYPE_DISCRETE;
       ++entry.index)
    rates.push_back(1.0 * entry.discrete.denominator / std::max(entry.discrete.numerator, 1U));
  return rates.empty() ? std::vector{0.0} : rates;
}

[[noreturn]] void refuse_mode(const std::vector<DeviceMode>& offered) {
  std::vector<std::string> texts;
  for (const DeviceMode& mode : offered) {
    const auto is_faster = [&](const DeviceMode& other) {
      return other.format == mode.format && other.size == mode.size && other.rate > mode.rate;
    };
    const bool is_listed = offered.size() <= 12 || std::ranges::none_of(offered, is_faster);
    if (is_listed) texts.push_back(mode.text());
  }
  const bool has_y8i = std::ranges::count(offered, "Y8I", &DeviceMode::format) > 0;
  throw Error(fmt::format(
      "it has no such mode that can be read, and offers {}{}", fmt::join(texts, ", "),
      has_y8i ? ". Only Y8I holds both views, and FFmpeg cannot read it, so record with the maker's software"
              : ""));
}

}  // namespace

std::string DeviceMode::text() const {
  return fmt::format("{}x{}{} in {}", size.width, size.height,
                     rate > 0 ? fmt::format(" at {:.4g} Hz", rate) : "", format);
}

bool DeviceMode::satisfies(const CameraMode& wanted) const {
  constexpr double kRateTolerance = 0.01;  // People say 30 for 29.97.
  return (wanted.size.empty() || size == wanted_size(wanted)) &&
         (wanted.rate.empty() || rate == 0 || std::abs(rate - wanted_rate(wanted)) <= kRateTolerance * rate);
}

void check_camera_mode(const CameraMode& mode) {
  wanted_size(mode);
  wanted_rate(mode);
}

std::vector<DeviceMode> offered_modes(const std::string& device, const CameraMode& wanted) {
  const int file = open(device.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC);
  if (file < 0) throw Error(device_error_text(AVERROR(errno)));
  const std::unique_ptr<const int, void (*)(const int*)> closer(&file, [](const int* own) { close(*own); });
  v4l2_capability abilities{};
  if (ioctl(file, VIDIOC_QUERYCAP, &abilities) < 0) throw Error(device_error_text(AVERROR(errno)));
  const bool tells_of_node = (abilities.capabilities & V4L2_CAP_DEVICE_CAPS) != 0;
  if (((tells_of_node ? abilities.device_caps : abilities.capabilities) & V4L2_CAP_VIDEO_CAPTURE) == 0)
    throw Error(
        "it captures no video. A camera's second node often holds only metadata, so try the one before");

  std::vector<DeviceMode> modes;
  v4l2_fmtdesc format{};
  for (format.type = V4L2_BUF_TYPE_VIDEO_CAPTURE; ioctl(file, VIDIOC_ENUM_FMT, &format) == 0;
       ++format.index) {
    const std::string name(trimmed(std::string_view(reinterpret_cast<const char*>(&format.pixelformat), 4)));
    for (const cv::Size& size : offered_sizes(file, format.pixelformat, wanted_size(wanted))) {
      for (const double rate : offered_rates(file, format.pixelformat, size))
        modes.push_back({name, size, rate});
    }
  }
  v4l2_format present{};
  present.type = V4L2_BUF_TYPE_VIDEO_CAPTURE;
  if (ioctl(file, VIDIOC_G_FMT, &present) == 0) {
    const cv::Size size(static_cast<int>(present.fmt.pix.width), static_cast<int>(present.fmt.pix.height));
    std::stable_partition(modes.begin(), modes.end(),
                          [&](const DeviceMode& mode) { return mode.size == size; });
  }
  return modes;
}

CameraMode choose_mode(const std::vector<DeviceMode>& offered, const CameraMode& wanted, bool is_bus_full) {
  const std::string format = ffmpeg_format_name(wanted.pixel_format);
  if (offered.empty()) return {wanted.size, wanted.rate, format};
  std::vector<DeviceMode> fitting = offered;
  std::erase_if(fitting, [&](const DeviceMode& mode) {
    return device_format_named(mode.format) == nullptr || !mode.satisfies(wanted) ||
           (!format.empty() && format != ffmpeg_format_name(mode.format));
  });
  if (fitting.empty()) refuse_mode(offered);
  const DeviceMode best = std::ranges::max(fitting, {}, [&](const DeviceMode& mode) {
    constexpr double kUsualRate = 30;
    return std::tuple(mode.size == fitting[0].size,
                      is_bus_full && device_format_named(mode.format)->is_compressed,
                      std::min(std::round(mode.rate), kUsualRate),
                      !device_format_named(mode.format)->is_compressed, mode.format != "H264", -mode.rate);
  });
  return {fmt::format("{}x{}", best.size.width, best.size.height),
          best.rate > 0 ? fmt::format("{:.6g}", best.rate) : wanted.rate, ffmpeg_format_name(best.format)};
}

std::string device_error_text(int status) {
  switch (AVUNERROR(status)) {
    case ENOENT:
      return "there is no such device, so check that the camera is plugged in";
    case ENODEV:
      return "the camera has been unplugged";
    case EACCES:
    case EPERM:
      return "you have no permission to use it, which the group 'video' usually gives";
    case EBUSY:
      return "it is busy, since another program is using it";
    case ENOSPC:
      return "the USB bus is full, so ask for MJPEG, a smaller size or a lower rate, or use another USB "
             "controller";
    case ENOTTY:
      return "it is no Video4Linux camera";
    default:
      return av_error_text(status);
  }
}

}  // namespace vergence
