#pragma once

#include "app/source/source.h"

namespace vergence {

/// How a frame's two views are stored.
enum class Packing { TwoFiles, SideBySide, TopBottom, Mpo, OneView };

struct ListedFrame {
  std::string name;
  std::vector<Path> files;
  Packing packing = Packing::TwoFiles;
};

/// Frames in image files, none of them decoded yet.
struct FrameList {
  std::string layout;
  std::vector<ListedFrame> frames{};
  bool is_sequence = false;
  bool is_data_set = false;
  double frames_per_second = 10;
  std::vector<Path> without_partner{};
  std::vector<std::string> notices{};
};

struct SubfolderFrames {
  std::string folder;
  FrameList list;
};

/// One list of all. Where the frames' own names clash, their folders' names go in front.
FrameList joined_lists(std::vector<SubfolderFrames> parts);

/// Whether there are several frames, whose names differ only in their numbers.
bool are_numbered_frames(const std::vector<ListedFrame>& frames);

SharedSource source_of_list(FrameList list);

}  // namespace vergence
