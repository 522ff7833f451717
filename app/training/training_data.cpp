#include "app/training/training_data.h"

#include <fmt/format.h>

#include <atomic>
#include <future>
#include <mutex>

#include "app/io/files.h"
#include "app/training/example.h"

namespace vergence {
namespace {

/// This many examples in a row share a matcher and a count of disparities, and so the device's buffers.
constexpr int kExamplesPerMatcher = 16;

/// One thread's means of making examples.
class ExampleMaker {
 public:
  ExampleMaker(const TrainingDataJob& job, const std::vector<uint8_t>& photographs)
      : job_(job), device_(job.device) {
    if (photographs.empty()) return;
    photographs_ = Buffer<uint8_t>(device_, photographs.size());
    photographs_.upload(photographs.data());
  }

  TrainingExample make(uint32_t index) {
    Random of_matcher({job_.seed, index / kExamplesPerMatcher, 0});
    const Parameters parameters = random_matcher(of_matcher);
    Random random({job_.seed, index, 1});
    const bool is_real = !job_.real_pairs.empty() && random.chance(job_.real_share);
    while (true) {
      TrainingExample example =
          match_shot(pipeline_, shoot(is_real, parameters.range().count, random), parameters, random);
      // Scenes that are nearly hopeless would teach the network to distrust its input, so fewer are kept.
      if (wrong_share(example) < 0.45F || random.chance(0.4F)) return example;
    }
  }

 private:
  Shot shoot(bool is_real, int count, Random& random) {
    if (is_real)
      return crop_shot(job_.real_pairs[random.bits() % job_.real_pairs.size()], job_.size, count, random);
    const trace::Album album{photographs_.data(),
                             static_cast<int>(photographs_.size() / trace::Album::kBytesEach)};
    return render_shot(device_, album, job_.size, count, random);
  }

  const TrainingDataJob& job_;
  Device device_;
  Pipeline pipeline_{device_};
  Buffer<uint8_t> photographs_;
};

}  // namespace

int make_training_data(const TrainingDataJob& job, const std::function<void(int)>& on_progress) {
  make_folder(job.folder);
  const std::vector<uint8_t> photographs = album_pixels(job.real_pairs);

  std::atomic<int> next = 0;
  std::mutex counting;
  int existing = 0;
  int written = 0;
  const auto make_run = [&](ExampleMaker& maker, int first) {
    for (int index = first; index < std::min(job.count, first + kExamplesPerMatcher); ++index) {
      const Path file = job.folder / fmt::format("{}-{:06}.safetensors", job.seed, index);
      const bool is_new = !std::filesystem::exists(file);
      if (is_new) write_file(file, encode_example(maker.make(index)));
      const std::lock_guard lock(counting);
      written += is_new ? 1 : 0;
      on_progress(++existing);
    }
  };
  const auto work = [&] {
    try {
      ExampleMaker maker(job, photographs);
      for (int first = 0; (first = next.fetch_add(kExamplesPerMatcher)) < job.count;) make_run(maker, first);
    } catch (...) {
      next = job.count;  // The other threads stop too.
      throw;
    }
  };

  // The cameras and the files keep a core busy for each stream of work on a GPU. The CPU's steps use all
  // cores.
  const Device device(job.device);
  constexpr int kMostStreams = 16;
  std::vector<std::future<void>> workers(device.is_cuda() ? std::min(device.threads(), kMostStreams) : 1);
  for (std::future<void>& worker : workers) worker = std::async(std::launch::async, work);
  for (std::future<void>& worker : workers) worker.get();
  return written;
}

}  // namespace vergence
