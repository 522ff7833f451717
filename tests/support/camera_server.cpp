#include "tests/support/camera_server.h"

namespace vergence::test {

CameraServer::CameraServer() {
  if (!server_.listen(QHostAddress::LocalHost)) qFatal("The test's camera cannot listen.");
}

void CameraServer::send(const cv::Mat& picture) {
  constexpr int kMinute = 60'000;
  if (!client_) {
    if (!server_.hasPendingConnections() && !server_.waitForNewConnection(kMinute))
      qFatal("Nobody connects.");
    client_ = server_.nextPendingConnection();
    client_->write(
        QString("YUV4MPEG2 W%1 H%2 F30:1 Ip Cmono\n").arg(picture.cols).arg(picture.rows).toLatin1());
  }
  const cv::Mat whole = picture.clone();
  client_->write("FRAME\n");
  client_->write(whole.ptr<char>(), static_cast<qint64>(whole.total()));
  while (client_->bytesToWrite() > 0 && client_->waitForBytesWritten(kMinute)) {
  }
}

void CameraServer::send(const ImagePair& views) {
  cv::Mat both;
  cv::hconcat(views.left, views.right, both);
  send(both);
}

void CameraServer::unplug() {
  delete client_;
}

}  // namespace vergence::test
