#include "app/source/video/ffmpeg_functions.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include <array>

#include "gpu/runtime/error.h"

namespace vergence {
namespace {

std::atomic<bool> is_ffmpeg_silent = false;

}  // namespace

void silence_ffmpeg() {
  is_ffmpeg_silent = true;
}

void* load_av_function(AvLibrary library, const char* name) {
  // Another major version has other structures.
  constexpr std::array kFiles = {"libavutil.so." AV_STRINGIFY(LIBAVUTIL_VERSION_MAJOR),
                                 "libavcodec.so." AV_STRINGIFY(LIBAVCODEC_VERSION_MAJOR),
                                 "libavformat.so." AV_STRINGIFY(LIBAVFORMAT_VERSION_MAJOR),
                                 "libswscale.so." AV_STRINGIFY(LIBSWSCALE_VERSION_MAJOR),
                                 "libavdevice.so." AV_STRINGIFY(LIBAVDEVICE_VERSION_MAJOR)};
  const char* file = kFiles.at(static_cast<size_t>(library));
  void* loaded = dlopen(file, RTLD_LAZY);
  void* function = loaded != nullptr ? dlsym(loaded, name) : nullptr;
  if (function == nullptr)
    throw Error(fmt::format("Videos and cameras need FFmpeg's {}, which is not installed.", file));
  if (is_ffmpeg_silent)
    reinterpret_cast<decltype(&av_log_set_level)>(dlsym(loaded, "av_log_set_level"))(AV_LOG_QUIET);
  return function;
}

}  // namespace vergence
