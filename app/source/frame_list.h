#pragma once

#include "app/core/finding.h"
#include "app/source/source.h"

namespace vergence {

/// How a frame's two views are stored. CrossEyed is side by side with the right view on the left, and
/// BottomTop has it on top.
enum class Packing { TwoFiles, SideBySide, CrossEyed, TopBottom, BottomTop, Mpo, TwoPages, OneView };

struct ListedFrame {
  std::string name;
  std::vector<Path> files;
  Packing packing = Packing::TwoFiles;
  int page = 0;  ///< It counts the pages of a TIFF stack.
};

/// A file that looks like a view, but is in no frame.
struct LeftOut {
  enum Reason { NoPartner, Elsewhere, Truth, Unreadable };

  Path file;
  Reason reason;
};

/// Frames in image files, none of them decoded yet.
struct FrameList {
  std::string layout;
  std::vector<ListedFrame> frames{};
  bool is_sequence = false;
  bool is_data_set = false;
  double frames_per_second = 10;
  std::vector<LeftOut> left_out{};
  Findings notices{};
};

struct SubfolderFrames {
  std::string folder;
  FrameList list;
};

/// Joins the lists. Where the frames' own names clash, their folders' names go in front.
FrameList joined_lists(std::vector<SubfolderFrames> parts);

/// Tells whether there are several frames, whose names differ only in their numbers.
bool are_numbered_frames(const std::vector<ListedFrame>& frames);

/// Lists one MPO, JPS or PNS file.
FrameList list_stereo_photo(const Path& file);

/// Each page of a TIFF stack becomes a frame.
SharedSource source_of_list(FrameList list);

}  // namespace vergence
