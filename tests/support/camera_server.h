#pragma once

#include <QPointer>
#include <QTcpServer>
#include <QTcpSocket>

#include "tests/support/scenes.h"

namespace vergence::test {

/// A camera on the loopback address, which sends a grey picture whenever the test says so.
class CameraServer {
 public:
  CameraServer();

  std::string address() const { return "tcp://127.0.0.1:" + std::to_string(server_.serverPort()); }
  /// Waits for a connection, unless there is one, and returns once the picture is on its way.
  void send(const cv::Mat& picture);
  /// Sends both views side by side.
  void send(const ImagePair& views);
  /// Breaks the connection. The next picture waits for a new one.
  void unplug();
  /// Whether the other side has let go of the connection.
  bool is_released() const { return !client_ || client_->state() == QAbstractSocket::UnconnectedState; }

 private:
  QTcpServer server_;
  QPointer<QTcpSocket> client_;
};

}  // namespace vergence::test
