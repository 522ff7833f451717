#pragma once

#include <QObject>

#include "gpu/runtime/device.h"
#include "tests/support/suite.h"

namespace vergence::test {

/// Runs each test of a derived class on the CPU, then on the GPU or as a visible skip.
class DeviceTest : public QObject {
  Q_OBJECT

 protected:
  Device& device() { return *device_; }

 private slots:
  void initTestCase_data();
  void init();

 private:
  std::unique_ptr<Device> device_;
};

}  // namespace vergence::test
