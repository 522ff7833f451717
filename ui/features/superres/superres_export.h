#pragma once

#include "app/superres/super_resolver.h"
#include "ui/model/frame_exporter.h"

namespace vergence {

struct SuperresExport {
  Path target;  ///< The present frame's file, or the folder of a range.
  int bits = 8;
  std::optional<std::pair<size_t, size_t>> range{};  ///< The first and the last frame.
  std::string extension{};                           ///< The extension of the files in the folder.
};

/// The job that solves and writes the frames. `solved` is the finished result of the request, or null.
FrameExporter::Job superres_export_job(DeviceThread& device, const SuperresExport& job,
                                       const SuperresRequest& request, const SharedSuperres& solved,
                                       const Parameters& parameters);

}  // namespace vergence
