#include "app/calibrate/markers.h"

#include <array>

#define VERGENCE_HAS_ARUCO_DETECTOR (100 * CV_VERSION_MAJOR + CV_VERSION_MINOR >= 407)
#if VERGENCE_HAS_ARUCO_DETECTOR
#include <opencv2/objdetect/aruco_detector.hpp>
#else
#include <opencv2/aruco.hpp>
#endif

namespace vergence {
namespace {

cv::Ptr<cv::aruco::Dictionary> marker_dictionary(size_t family) {
  // The smaller dictionaries of a family are the start of its largest.
  constexpr std::array kFamilies = {cv::aruco::DICT_4X4_1000,       cv::aruco::DICT_5X5_1000,
                                    cv::aruco::DICT_6X6_1000,       cv::aruco::DICT_7X7_1000,
                                    cv::aruco::DICT_ARUCO_ORIGINAL, cv::aruco::DICT_APRILTAG_36h11};
  static_assert(kFamilies.size() == kMarkerFamilyCount);
  return cv::makePtr<cv::aruco::Dictionary>(cv::aruco::getPredefinedDictionary(kFamilies.at(family)));
}

}  // namespace

FoundMarkers find_markers(const cv::Mat& grey, size_t family) {
  FoundMarkers markers;
#if VERGENCE_HAS_ARUCO_DETECTOR
  cv::aruco::ArucoDetector(*marker_dictionary(family)).detectMarkers(grey, markers.outlines, markers.numbers);
#else
  cv::aruco::detectMarkers(grey, marker_dictionary(family), markers.outlines, markers.numbers);
#endif
  return markers;
}

cv::Mat1b marker_bits(int number) {
  return cv::aruco::Dictionary::getBitsFromByteList(marker_dictionary(0)->bytesList.row(number), 4);
}

}  // namespace vergence
