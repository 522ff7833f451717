#pragma once

#include <QComboBox>
#include <QDialog>

#include "tests/support/camera_server.h"
#include "tests/ui/window_driver.h"
#include "ui/model/text.h"

namespace vergence::test {

inline void connect_through_dialog(WindowDriver& user, const std::string& address) {
  user.answer_next<QDialog>([&](QDialog& dialog) {
    dialog.findChild<QComboBox*>("first_camera")->setCurrentText(to_qt(address));
    QTest::keyClick(&dialog, Qt::Key_Return);
  });
  user.trigger("Connect to Cameras…");
}

/// Sends a pair, and waits until the window has done all that follows from it.
inline void show_live(WindowDriver& user, CameraServer& camera, const ImagePair& views) {
  const SharedFrame before = user.workbench.shown_frame();
  camera.send(views);
  QTRY_VERIFY_WITH_TIMEOUT(user.workbench.shown_frame() != before, kPatience);
  user.settle();
}

}  // namespace vergence::test
