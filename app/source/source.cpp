#include "app/source/source.h"

#include <fmt/format.h>

#include <regex>
#include <set>
#include <utility>
#include "app/source/address.h"
#include "app/source/kinds.h"
#include "app/source/packed_views.h"
#include "app/source/single_view.h"
#include "app/source/truth_lookup.h"

namespace vergence {
namespace {

/// Any other message would quote the address whole, with its password.
void refuse_addresses(const std::vector<Path>& inputs) {
  static const std::regex scheme("(?:^|/)([a-zA-Z]{3,5}:/)");
  for (const Path& input : inputs) {
    const std::string& text = input.native();
    std::smatch found;
    std::error_code error;
    if (!std::regex_search(text, found, scheme) || std::filesystem::exists(input, error)) continue;
    throw Error(fmt::format("'{}' is an address and no file. Record its pairs first, and open the recording.",
                            public_address(text.substr(found.position(1)))));
  }
}

SourceRequest request_for(const std::vector<Path>& inputs, std::string_view layout) {
  refuse_addresses(inputs);
  const std::string word = case_folded(trimmed(layout));
  if (word == "auto") return {inputs};
  for (const Packing packing : kPackingsOfOnePicture) {
    if (word != packing_name(packing)) continue;
    if (inputs.size() == 1) return {inputs, packing};
    throw Error(fmt::format("The layout {} is for one input that holds both views, not two.", word));
  }
  const size_t comma = std::min(layout.find(','), layout.size());
  const ViewMarks marks{std::string(trimmed(layout.substr(0, comma))),
                        std::string(trimmed(layout.substr(std::min(comma + 1, layout.size()))))};
  if (marks.left.empty() || marks.right.empty() || marks.left == marks.right) {
    throw Error(fmt::format(
        "The layout must be auto, side-by-side, cross-eyed, top-bottom, or two different names as "
        "LEFT,RIGHT, not '{}'.",
        layout));
  }
  if (inputs.size() == 1 && !is_existing_folder(inputs[0]))
    throw Error(fmt::format("A layout LEFT,RIGHT is for folders, and {} is not one.", in_quotes(inputs[0])));
  return {inputs, {}, marks};
}

SharedSource open_first_kind(const SourceRequest& request) {
  for (const auto open : kSourceKinds) {
    if (SharedSource source = open(request)) return source;
  }
  throw Error("Give images, a folder or a video.");
}

}  // namespace

std::vector<Path> files_of(const Source& source) {
  std::set<Path> files(source.left_out.begin(), source.left_out.end());
  std::vector<Path> last_views;
  for (size_t index = 0; index < source.size(); ++index) {
    const FrameInfo frame = source.describe(index);
    // The frames of a video all have the same files.
    if (std::exchange(last_views, frame.files) == frame.files) continue;
    for (const std::vector<Path>& some : {frame.files, frame.calibration, truth_files_beside(frame.files)})
      files.insert(some.begin(), some.end());
  }
  return {files.begin(), files.end()};
}

SharedSource open_source(const std::vector<Path>& inputs, const SourceOptions& options) {
  if (inputs.empty() || inputs.size() > 2) {
    throw Error(fmt::format("Give two images, videos or folders, or one that holds both views, not {}.",
                            inputs.size()));
  }
  return open_first_kind(request_for(inputs, options.layout));
}

SharedSource open_single_view(const std::vector<Path>& inputs) {
  refuse_addresses(inputs);
  return open_first_kind({inputs, Packing::OneView});
}

SharedSource open_any_source(const std::vector<Path>& inputs, const SourceOptions& options) {
  if (inputs.size() > 2 || options.layout == kSingleViewLayout) return open_single_view(inputs);
  try {
    return open_source(inputs, options);
  } catch (const NoSecondView&) {
    const bool has_nothing = is_existing_folder(inputs[0]) && list_folder(inputs[0]).images.empty();
    if (has_nothing) throw;
    return open_single_view(inputs);
  }
}

}  // namespace vergence
