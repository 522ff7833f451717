#include "app/io/image_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <future>
#include <mutex>
#include <opencv2/imgcodecs.hpp>
#include <utility>

#include "gpu/runtime/limits.h"

namespace vergence {
namespace {

/// The codecs print their own complaints and have no switch for it; our error says the same in one sentence.
class QuietCodecs {
 public:
  QuietCodecs() {
    const std::scoped_lock lock(mutex_);
    if (users_++ > 0) return;
    saved_stderr_ = dup(STDERR_FILENO);
    const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    dup2(nowhere, STDERR_FILENO);
    close(nowhere);
  }

  QuietCodecs(const QuietCodecs&) = delete;
  QuietCodecs& operator=(const QuietCodecs&) = delete;

  ~QuietCodecs() {
    const std::scoped_lock lock(mutex_);
    if (--users_ > 0) return;
    dup2(saved_stderr_, STDERR_FILENO);
    close(saved_stderr_);
  }

 private:
  static inline std::mutex mutex_;
  static inline int users_ = 0;
  static inline int saved_stderr_ = -1;
};

/// The file whose pixels this thread's next cv::Mat will hold, if any.
thread_local const Path* file_being_decoded = nullptr;

/// OpenCV allocates between reading a header and decoding, which is the moment to refuse a size.
/// This has to be the default allocator, because cv::Mat swallows the exceptions of any other.
class SizeCheckingAllocator final : public cv::MatAllocator {
 public:
  SizeCheckingAllocator() { cv::Mat::setDefaultAllocator(this); }
  ~SizeCheckingAllocator() override { cv::Mat::setDefaultAllocator(standard_); }

  cv::UMatData* allocate(int dimensions, const int* sizes, int type, void* data, size_t* step,
                         cv::AccessFlag flags, cv::UMatUsageFlags usage) const override {
    if (const Path* path = std::exchange(file_being_decoded, nullptr)) {
      const std::string problem = size_problem(sizes[1], sizes[0]);
      if (!problem.empty()) fail_to_read(*path, problem);
    }
    return standard_->allocate(dimensions, sizes, type, data, step, flags, usage);
  }
  bool allocate(cv::UMatData* data, cv::AccessFlag flags, cv::UMatUsageFlags usage) const override {
    return standard_->allocate(data, flags, usage);
  }
  void deallocate(cv::UMatData* data) const override { standard_->deallocate(data); }

 private:
  cv::MatAllocator* standard_ = cv::Mat::getDefaultAllocator();
};

cv::Mat decode(const Path& path, std::string& bytes) {
  static SizeCheckingAllocator allocator;
  const auto forget = [](const Path* /*path*/) { file_being_decoded = nullptr; };
  const std::unique_ptr<const Path, decltype(forget)> watched(file_being_decoded = &path, forget);
  return cv::imdecode(cv::Mat(1, static_cast<int>(bytes.size()), CV_8U, bytes.data()),
                      cv::IMREAD_ANYDEPTH | cv::IMREAD_ANYCOLOR);
}

/// libjpeg makes up the rest of a file that was cut short, so look for the main image's end marker.
bool is_truncated_jpeg(const std::string& bytes) {
  if (!bytes.starts_with("\xFF\xD8\xFF")) return false;
  const auto byte = [&](size_t at) { return at < bytes.size() ? static_cast<uint8_t>(bytes[at]) : 0; };
  for (size_t at = bytes.find('\xFF', 2); at != std::string::npos; at = bytes.find('\xFF', at + 1)) {
    const int marker = byte(at + 1);
    if (marker == 0xD9) return false;
    const bool has_length = marker >= 0xC0 && marker != 0xFF && (marker < 0xD0 || marker > 0xD8);
    if (has_length) at += 1 + (byte(at + 2) << 8 | byte(at + 3));
  }
  return true;
}

}  // namespace

cv::Mat read_image(const Path& path) {
  return decode_image(path, read_file(path));
}

SharedPair read_stereo_pair(const Path& left, const Path& right) {
  auto right_image = std::async(std::launch::async, read_image, right);
  const cv::Mat left_image = read_image(left);
  return make_stereo_pair(left_image, right_image.get(), {left, right});
}

cv::Mat decode_image(const Path& path, std::string bytes) {
  const QuietCodecs quiet;
  cv::Mat decoded;
  try {
    if (!is_truncated_jpeg(bytes)) decoded = decode(path, bytes);
  } catch (const cv::Exception& error) {
    if (error.code == cv::Error::StsNoMem) fail_to_read(path, "there is too little memory");
    if (error.func == "validateInputImageSize")
      fail_to_read(path, "its size is impossible or too large; " + limits_text());
  }
  if (decoded.empty()) {
    fail_to_read(path, cv::haveImageReader(path)
                           ? "the image is truncated or damaged"
                           : "it is not a PNG, JPEG, TIFF, PGM, PPM, BMP, WebP or EXR image");
  }
  return decoded;
}

std::string encode_image(const Path& path, const cv::Mat& image) {
  std::vector<uint8_t> bytes;
  const QuietCodecs quiet;
  try {
    // EXR goes through a temporary file, and the failure of its last write is not reported.
    const std::string type = extension_of(path);
    if (cv::imencode(type, image, bytes) &&
        (type != ".exr" || !cv::imdecode(bytes, cv::IMREAD_UNCHANGED).empty()))
      return {bytes.begin(), bytes.end()};
  } catch (const cv::Exception& error) {
    if (error.code == cv::Error::StsNoMem) fail_to_write(path, "there is too little memory");
  }
  fail_to_write(path, "the image could not be encoded; see if the disk for temporary files is full");
}

}  // namespace vergence
