#pragma once

#include <algorithm>
#include <fstream>
#include <opencv2/imgcodecs.hpp>

#include "app/source/source.h"
#include "tests/support/scenes.h"
#include "tests/support/suite.h"

namespace vergence::test {

/// A folder of empty files, which is enough wherever nothing may be decoded.
class FileTree : public Scratch {
 public:
  explicit FileTree(const QString& names = {}) {
    for (const QString& name : names.split(' ', Qt::SkipEmptyParts)) touch(name.toStdString());
  }

  Path touch(const std::string& name) const {
    std::filesystem::create_directories((*this / name).parent_path());
    std::ofstream(*this / name).flush();
    return *this / name;
  }

  SharedSource open(const std::string& name = "", const std::string& layout = "auto") const {
    return open_source({*this / name}, {layout});
  }

  /// The paths from this folder on, with spaces between them.
  QString text(const std::vector<Path>& paths) const {
    QStringList names;
    for (const Path& path : paths) names << path.lexically_relative(*this / "").c_str();
    return names.join(' ');
  }
};

inline QString frame_names(const SharedSource& source) {
  QStringList names;
  for (size_t i = 0; i < source->size(); ++i) names << source->describe(i).name.c_str();
  return names.join(' ');
}

/// The layouts on offer if the input is unclear, each of which its remedy must name.
inline QStringList offered_layouts(const Path& input) {
  QStringList layouts;
  try {
    open_source({input});
  } catch (const UnclearLayout& unclear) {
    for (const auto& candidate : unclear.candidates) {
      const std::string& layout = candidate.options.layout;
      if (std::ranges::count(unclear.remedies.at(0).values, layout) > 0) layouts << layout.c_str();
    }
  }
  return layouts;
}

inline cv::Mat packed_picture(const cv::Mat& left, const cv::Mat& right, bool side_by_side) {
  cv::Mat both;
  side_by_side ? cv::hconcat(left, right, both) : cv::vconcat(left, right, both);
  return both;
}

}  // namespace vergence::test
