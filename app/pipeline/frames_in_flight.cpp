#include "app/pipeline/frames_in_flight.h"

#include <condition_variable>
#include <deque>
#include <future>
#include <list>

#include "app/stages/transfer.h"

namespace vergence {

class StartedMatch {
 public:
  uint64_t pair_id;
  Parameters parameters;
  Extras extras;
  std::future<SharedResult> result;
};

namespace {

/// Together they take at most half of the memory. A pair that needs more than its share fills the GPU alone.
constexpr int kMostLanes = 3;
constexpr std::chrono::seconds kLongestIdle(2);

/// The lane's device may close before the result is dropped.
SharedResult handed_over(MatchResult result, Device& device) {
  const DeviceMaps& maps = *result.on_device;
  result.on_device = std::make_shared<const DeviceMaps>(
      DeviceMaps{maps.disparity.shared_with(device), maps.outliers.shared_with(device),
                 maps.confidence.shared_with(device), maps.margin.shared_with(device)});
  if (const std::shared_ptr<const DeviceViews> views = result.pair->on_device) {
    StereoPair pair = *result.pair;
    pair.on_device = std::make_shared<const DeviceViews>(
        DeviceViews{{views->pictures[0].shared_with(device), views->pictures[1].shared_with(device)},
                    {views->masks[0].shared_with(device), views->masks[1].shared_with(device)}});
    result.pair = std::make_shared<const StereoPair>(std::move(pair));
  }
  return std::make_shared<const MatchResult>(std::move(result));
}

}  // namespace

struct FramesInFlight::Lanes {
  struct Job {
    std::weak_ptr<StartedMatch> wanted;
    SharedPair pair;
    Parameters parameters;
    Extras extras;
    std::promise<SharedResult> result{};
  };

  explicit Lanes(DeviceOptions given) : options(std::move(given)) {
    // The limit is each lane's own.
    options.shared_usage = nullptr;
  }

  /// It is called with the mutex held.
  void open_if_needed() {
    if (std::ssize(jobs) <= idle || open >= allowed || is_closed) return;
    threads.remove_if([](const std::future<void>& thread) {
      return thread.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    });
    threads.push_back(std::async(std::launch::async, &Lanes::run, this));
    ++open;
  }

  std::optional<Job> next_job() {
    std::unique_lock lock(mutex);
    ++idle;
    has_news.wait_for(lock, kLongestIdle, [&] { return is_closed || !jobs.empty(); });
    --idle;
    if (is_closed || jobs.empty()) return std::nullopt;
    std::optional<Job> job = std::move(jobs.front());
    jobs.pop_front();
    open_if_needed();
    return job;
  }

  void run() {
    std::optional<Job> job;
    try {
      Device device(options);
      device.memory().set_limit(device.memory().capacity() / 2 / kMostLanes);
      // One pair keeps all of a CPU's cores busy.
      if (device.is_cuda()) allowed = kMostLanes;
      Pipeline pipeline(device, SIZE_MAX);
      while ((job = next_job())) job->result.set_value(match(device, pipeline, *job));
    } catch (const std::exception&) {
      close();
    }
    const std::scoped_lock lock(mutex);
    if (job) jobs.push_back(std::move(*job));
    --open;
    open_if_needed();
    // Whoever waits goes on to match the pair, and must find all the memory free.
    if (is_closed && open == 0) give_up_jobs();
  }

  SharedResult match(Device& device, Pipeline& pipeline, Job& job) const {
    if (job.wanted.expired()) return nullptr;
    device.set_cancel_check([this, wanted = job.wanted] { return is_closed || wanted.expired(); });
    job.extras.refuses_strips = true;
    try {
      return pipeline.match(job.extras.keeps_device_maps ? also_on_device(device, job.pair) : job.pair,
                            job.parameters, job.extras);
    } catch (const Cancelled&) {
      device.wait();
      return nullptr;
    }
  }

  void close() {
    const std::scoped_lock lock(mutex);
    is_closed = true;
    has_news.notify_all();
  }

  void give_up_jobs() {
    for (Job& job : std::exchange(jobs, {})) job.result.set_value(nullptr);
  }

  DeviceOptions options;
  std::mutex mutex;
  std::condition_variable has_news;
  std::deque<Job> jobs;
  int open = 0;
  int idle = 0;
  std::atomic<int> allowed = 1;
  std::atomic<bool> is_closed = false;   ///< After one failure, the pairs take their turns.
  std::list<std::future<void>> threads;  // They are joined before the rest goes.
};

FramesInFlight::FramesInFlight(const DeviceOptions& options) : lanes_(std::make_unique<Lanes>(options)) {
  if (options.memory_limit > 0 || options.threads == 1) lanes_->close();
}

FramesInFlight::~FramesInFlight() {
  lanes_->close();
}

SharedStart FramesInFlight::start(const SharedPair& pair, const Parameters& parameters,
                                  const Extras& extras) {
  if (parameters.has_external_matcher() || extras.stays_on_device) return nullptr;
  const std::scoped_lock lock(lanes_->mutex);
  if (lanes_->is_closed && lanes_->open == 0) return nullptr;
  auto started = std::make_shared<StartedMatch>(StartedMatch{pair->id, parameters, extras, {}});
  started->result =
      lanes_->jobs.emplace_back(Lanes::Job{started, pair, parameters, extras}).result.get_future();
  lanes_->open_if_needed();
  lanes_->has_news.notify_one();
  return started;
}

SharedResult take_started(const SharedStart& started, Device& device, const StereoPair& pair,
                          const Parameters& parameters, const Extras& extras) {
  if (!started || !started->result.valid() || started->pair_id != pair.id ||
      started->parameters != parameters || started->extras != extras)
    return nullptr;
  while (started->result.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready)
    device.throw_if_cancelled();
  SharedResult result = started->result.get();
  if (!result || result->device != device.name()) return nullptr;
  return result->on_device ? handed_over(*result, device) : result;
}

}  // namespace vergence
