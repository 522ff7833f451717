#include "tests/support/device_test.h"

namespace vergence::test {

void DeviceTest::initTestCase_data() {
  QTest::addColumn<bool>("on_gpu");
  const QString only = qEnvironmentVariable("VERGENCE_TEST_DEVICE");
  if (only != "gpu") QTest::newRow("cpu") << false;
  if (only != "cpu") QTest::newRow("gpu") << true;
}

void DeviceTest::init() {
  QFETCH_GLOBAL(const bool, on_gpu);
  device_ = std::make_unique<Device>(DeviceOptions{on_gpu ? DeviceChoice::Auto : DeviceChoice::Cpu});
  if (on_gpu && !device_->is_cuda()) QSKIP(("No GPU. " + device_->notice()).c_str());
}

}  // namespace vergence::test
