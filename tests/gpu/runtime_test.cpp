#include <dlfcn.h>

#include <atomic>
#include <future>
#include <numeric>

#include "gpu/prepare/prepare.h"
#include "gpu/runtime/image.h"
#include "gpu/runtime/shared_pool.h"
#include "tests/support/device_test.h"

namespace vergence::test {

class RuntimeTest : public DeviceTest {
  Q_OBJECT

 private slots:
  void buffer_round_trip() {
    const std::vector<int> values = {3, -1, 4};
    Buffer<int> buffer(device(), values.size());
    buffer.upload(values.data());
    QCOMPARE(buffer.download(), values);
    buffer.clear();
    QCOMPARE(buffer.download(), std::vector<int>(3));
  }

  void large_uploads_have_read_their_source_on_return() {
    std::vector<int> values(300'001);
    std::vector<Buffer<int>> buffers;
    for (int first = 0; first < 20; ++first) {
      std::iota(values.begin(), values.end(), first);
      buffers.emplace_back(device(), values.size()).upload(values.data());
    }
    for (int first = 0; first < 20; ++first) {
      std::iota(values.begin(), values.end(), first);
      QVERIFY(buffers[first].download() == values);
    }
  }

  void a_shared_image_is_copied_once_and_outlives_its_device() {
    Image<int> kept;
    {
      Device own({.choice = device().is_cuda() ? DeviceChoice::Cuda : DeviceChoice::Cpu});
      Image<int> image(own, 1, 1);
      image.upload(std::array{7}.data());
      kept = image.shared();
      QVERIFY(kept.data() != image.data());
      QCOMPARE(kept.shared().data(), kept.data());
      own.wait();
    }
    int value = 0;
    device().backend().copy(&value, kept.data(), sizeof(value));
    QCOMPARE(value, 7);
  }

  void shared_memory_is_reused_within_its_limit() {
    const auto pool = std::make_shared<SharedPool>(std::malloc, std::free, 300);
    const void* const first = pool->allocate_shared(200).get();
    std::shared_ptr<void> again = pool->allocate_shared(200);
    QCOMPARE(again.get(), first);
    QVERIFY(pool->allocate_shared(200) == nullptr);
    again.reset();
    QVERIFY(pool->allocate_shared(300) != nullptr);
  }

  void returned_memory_is_reused() {
    for (int round = 0; round < 3; ++round) {
      device().memory().next_round();
      const Buffer<char> first(device(), 1000);
      const Buffer<char> second(device(), 1000);
      QVERIFY(first.data() != second.data());
    }
    QCOMPARE(device().memory().allocation_count(), 2U);
  }

  void memory_of_an_old_size_is_released() {
    for (size_t size = 1000; size < 1100; ++size) {
      device().memory().next_round();
      const Buffer<char> buffer(device(), size);
    }
    QCOMPARE(device().memory().held_bytes(), 1098U + 1099U);
  }

  void too_little_memory_is_an_error_and_not_the_end() {
    VERIFY_CONTAINS(error_of([&] { Buffer<char>(device(), size_t{1} << 46); }), "too little memory");
    Buffer<int> small(device(), 1);
    small.clear();
    QCOMPARE(small.download(), std::vector<int>{0});
  }

  void idle_memory_makes_way_within_a_limit() {
    MemoryPool pool(device().backend(), 3 << 20);
    pool.give_back(pool.take(2 << 20));
    QVERIFY(pool.take(3 << 20) != nullptr);
    VERIFY_CONTAINS(error_of([&] { pool.take(1 << 20); }), "at least 4 MiB and 3 MiB is available");
  }

  void parallel_for_covers_each_index_once() {
    for (const int count : {0, 1, 31, 1000}) {
      std::vector<std::atomic<int>> visits(count);
      device().parallel_for(count, [&](int begin, int end) {
        for (int i = begin; i < end; ++i) ++visits[i];
      });
      QCOMPARE(std::count(visits.begin(), visits.end(), 1), count);
    }
  }

  void cancelling_stops_work_on_the_way() {
    std::atomic<int> done = 0;
    device().set_cancel_check([&] { return done > 0; });
    QVERIFY_THROWS_EXCEPTION(
        Cancelled, device().parallel_for(100'000, [&](int begin, int end) { done += end - begin; }));
    QVERIFY(done < 100'000);
  }

  void demanding_a_gpu_never_gives_the_cpu() {
    const Device automatic;
    const QString error = error_of([] { QVERIFY(Device({DeviceChoice::Cuda}).is_cuda()); });
    VERIFY_CONTAINS(error, automatic.is_cuda() ? "no error" : "Cannot use the GPU because");
    QCOMPARE(automatic.notice().empty(), automatic.is_cuda());
  }

  void a_name_gives_a_device() {
    QCOMPARE(device_named("auto").choice, DeviceChoice::Auto);
    QCOMPARE(device_named("cpu").choice, DeviceChoice::Cpu);
    const DeviceOptions numbered = device_named("cuda:12", {.threads = 3});
    QVERIFY(numbered.choice == DeviceChoice::Cuda && numbered.gpu == 12 && numbered.threads == 3);
    QVERIFY(!device_named("cuda", numbered).gpu);
    for (const char* name : {"", "gpu", "cuda1", "cuda:", "cuda:-1", "cuda:1x", "cuda:99999999999", "cpu:0"})
      VERIFY_CONTAINS(error_of([&] { device_named(name); }), "such as cuda:1");
  }

  void a_gpu_that_does_not_exist_is_an_error() {
    QCOMPARE(device().gpu_number().has_value(), device().is_cuda());
    VERIFY_CONTAINS(error_of([] { const Device none(device_named("cuda:999")); }),
                    device().is_cuda() ? "there is no cuda:999, but only cuda:0" : "Cannot use the GPU");
  }

  /// A new thread has no context, and CUDA's runtime would leave it one after any call that did not choose.
  void every_gpu_works_and_leaves_the_thread_as_it_was() {
    const auto has_context = [] {
      void* const driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD);
      void* context = nullptr;
      if (driver != nullptr) reinterpret_cast<int (*)(void**)>(dlsym(driver, "cuCtxGetCurrent"))(&context);
      return context != nullptr;
    };
    const auto exists = [](const DeviceOptions& options) {
      return error_of([&] { const Device trial(options); }) == "no error";
    };
    std::vector<DeviceOptions> all = {device_named(device().is_cuda() ? "cuda:0" : "cpu")};
    for (int gpu = 1; device().is_cuda() && exists({.choice = DeviceChoice::Cuda, .gpu = gpu}); ++gpu)
      all.push_back({.choice = DeviceChoice::Cuda, .gpu = gpu});
    for (const DeviceOptions& options : all) {
      Picture kept;
      const auto work = [&] {
        Device own(options);
        Picture picture(own, 2, 1);
        picture.upload(std::array<uint16_t, 2>{3, 5}.data());
        kept = mirror(own, picture).shared();
        return kept.download() == std::vector<uint16_t>{5, 3} && own.gpu_number() == options.gpu &&
               !has_context();
      };
      QVERIFY(std::async(std::launch::async, work).get());
      const auto release = [&] {
        kept = {};
        return !has_context();
      };
      QVERIFY(std::async(std::launch::async, release).get());
    }
  }
};

VERGENCE_SUITE(RuntimeTest, "runtime");

}  // namespace vergence::test

#include "runtime_test.moc"
