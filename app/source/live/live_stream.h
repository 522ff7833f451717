#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <opencv2/core/mat.hpp>
#include <string>
#include <thread>

namespace vergence {

/// What a camera device is asked for. Where a text is empty, the driver chooses.
struct CameraMode {
  std::string size{};          ///< Such as "1280x480".
  std::string rate{};          ///< In frames a second.
  std::string pixel_format{};  ///< Such as "mjpeg" or "yuyv422".
};

/// Throws Error unless the address is a device under /dev, or the URL of a network stream.
void check_live_address(const std::string& address);

/// The address without its user, password and query, so that it can be shown and stored.
std::string public_address(const std::string& address);

/// Decodes one camera or stream on a thread of its own, and connects again whenever that fails.
class LiveStream {
 public:
  /// Both are called on the stream's threads.
  struct Listener {
    /// The picture is empty for a frame that arrived damaged.
    std::function<void(const cv::Mat&)> on_picture;
    /// It gets a sentence when the pictures stop coming, and an empty text when they come again.
    std::function<void(const std::string&)> on_trouble;
  };

  LiveStream(std::string address, CameraMode mode, Listener listener);
  LiveStream(const LiveStream&) = delete;
  LiveStream& operator=(const LiveStream&) = delete;
  ~LiveStream();

 private:
  class Connection;

  void run();
  void note_picture(const cv::Mat& picture);
  void note_trouble(const std::string& cause);
  /// FFmpeg asks this again and again while it waits, on its own threads too.
  bool should_give_up();

  std::string address_;
  CameraMode mode_;
  Listener listener_;
  std::atomic<std::chrono::steady_clock::time_point> last_progress_;
  std::atomic<bool> is_in_trouble_ = false;
  std::atomic<bool> is_closing_ = false;
  std::thread thread_;
};

}  // namespace vergence
