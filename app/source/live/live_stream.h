#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <string>
#include <thread>

#include "app/source/live/camera_device.h"
#include "app/source/live/stream_clock.h"

namespace vergence {

/// Throws Error unless the address is a device under /dev, or the URL of a network stream.
void check_live_address(const std::string& address);

/// Decodes one camera or stream on a thread of its own, and connects again whenever that fails.
class LiveStream {
 public:
  /// They are called on the stream's threads.
  struct Listener {
    std::function<void(const LivePicture&)> on_picture;
    /// It gets a sentence when the pictures stop coming, and an empty text when they come again.
    std::function<void(const std::string&)> on_trouble;
    /// It hears in which mode a device was opened.
    std::function<void(const DeviceMode&)> on_mode;
  };

  LiveStream(std::string address, CameraMode mode, Listener listener);
  LiveStream(const LiveStream&) = delete;
  LiveStream& operator=(const LiveStream&) = delete;
  ~LiveStream();

 private:
  class Connection;

  void run();
  void note_picture(const LivePicture& picture);
  void note_trouble(const std::string& cause);
  /// FFmpeg asks this again and again while it waits, on its own threads too.
  bool should_give_up();

  std::string address_;
  CameraMode mode_;
  Listener listener_;
  StreamClock clock_;
  bool is_bus_full_ = false;
  std::atomic<std::chrono::steady_clock::time_point> last_progress_;
  std::atomic<bool> is_in_trouble_ = false;
  std::atomic<bool> is_closing_ = false;
  std::thread thread_;
};

}  // namespace vergence
