#include <fmt/format.h>
#include <opencv2/core.hpp>
#include <sstream>

#include "app/core/numbers.h"
#include "app/superres/motion.h"

namespace vergence {
namespace {

std::vector<double> numbers_in_motion_file(const Path& path) {
  std::string text = without_byte_order_mark(read_file(path));
  std::ranges::replace_if(
      text, [](char c) { return c == ',' || c == ';'; }, ' ');
  std::vector<double> numbers;
  std::istringstream lines(text);
  int line_number = 0;
  for (std::string line; std::getline(lines, line);) {
    ++line_number;
    std::istringstream words(line.substr(0, line.find('#')));
    for (std::string word; words >> word;) {
      const std::optional<double> number = parse_number(word);
      if (!number) fail_to_read(path, fmt::format("line {} holds something other than numbers", line_number));
      numbers.push_back(*number);
    }
  }
  return numbers;
}

}  // namespace

std::vector<cv::Matx33d> read_motion_file(const Path& path, size_t frame_count) {
  const std::vector<double> numbers = numbers_in_motion_file(path);
  if (numbers.size() != 9 * frame_count) {
    fail_to_read(path,
                 fmt::format("it has {} numbers, and {} frames need nine each", numbers.size(), frame_count));
  }
  std::vector<cv::Matx33d> matrices;
  for (size_t frame = 0; frame < frame_count; ++frame) {
    if (!std::isnormal(cv::determinant(matrices.emplace_back(&numbers[9 * frame]))))
      fail_to_read(path, fmt::format("the matrix of frame {} has no inverse", frame));
  }
  return matrices;
}

}  // namespace vergence
