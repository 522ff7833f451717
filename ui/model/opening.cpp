#include "ui/model/opening.h"

#include <QCoreApplication>
#include <opencv2/imgproc.hpp>

#include "app/core/failure.h"
#include "app/io/image_file.h"
#include "ui/model/text.h"

namespace vergence {
namespace {

/// Passes over a few damaged frames. More than that, and the fault is not the frames'.
OpenedInput first_readable_frame(const SharedInput& input, size_t first, RangePolicy policy) {
  constexpr size_t kMostTries = 16;
  UnreadableFrames unreadable;
  for (size_t index = first; index < std::min(input->size(), first + kMostTries); ++index) {
    try {
      return {with_range(input, input->frame(index), policy), unreadable};
    } catch (const Error& error) {
      unreadable[index] = to_qt(error.what());
    }
  }
  throw Error(unreadable.at(first).toStdString());
}

OpenedInput open_with_or_without_extras(const SharedSource& source, const OpenRequest& request,
                                        RangePolicy policy) {
  InputOptions options = source->has_one_view ? InputOptions() : request.options;
  if (!options.truth.disparity.empty()) options.truth = {};
  try {
    return first_readable_frame(std::make_shared<Input>(source, options), request.frame, policy);
  } catch (const Error& error) {
    const InputOptions bare{
        .corrections = {.swap = options.corrections.swap, .check = options.corrections.check}};
    OpenedInput opened = first_readable_frame(std::make_shared<Input>(source, bare), request.frame, policy);
    opened.failure = finding_of(error);
    return opened;
  }
}

QImage pairing_preview(const Source& source) {
  constexpr int kGap = 6;
  const StereoPair pair = *source.read(0);
  const double scale = std::min(400.0 / pair.size().width, 220.0 / pair.size().height);
  const cv::Size size(std::max(1, cvRound(pair.size().width * scale)),
                      std::max(1, cvRound(pair.size().height * scale)));
  QImage preview(source.has_one_view ? size.width : 2 * size.width + kGap, size.height,
                 QImage::Format_ARGB32);
  preview.fill(Qt::transparent);
  const cv::Mat canvas(preview.height(), preview.width(), CV_8UC4, preview.bits(), preview.bytesPerLine());
  int x = 0;
  for (const HostPicture* view : {&pair.left, &pair.right}) {
    cv::Mat small;
    cv::resize(view->to_bgr(), small, size, 0, 0, cv::INTER_AREA);
    cv::cvtColor(small, canvas.colRange(x, x + size.width), cv::COLOR_BGR2BGRA);
    if (source.has_one_view) break;
    x += size.width + kGap;
  }
  return preview;
}

void offer_single_view(LayoutQuestion& question) {
  try {
    const SharedSource source = open_single_view(question.request.paths);
    question.choices.push_back(
        {"A single view, for super-resolution", kSingleView, pairing_preview(*source), source->size()});
  } catch (const Error&) {
    return;  // Such as a folder that holds only folders.
  }
}

}  // namespace

OpenedInput open_leniently(const SharedSource& source, const OpenRequest& request, RangePolicy policy) {
  check_frame_index(*source, request.frame);
  OpenedInput opened = open_with_or_without_extras(source, request, policy);
  try {
    if (!request.options.truth.disparity.empty() && !source->has_one_view)
      opened.given_truth = read_truth(request.options.truth, opened.frame.pair->size());
  } catch (const Error& error) {
    opened.failure = finding_of(error);
  }
  return opened;
}

std::optional<LayoutQuestion> layout_question(const OpenRequest& request, const Error& failure) {
  constexpr size_t kMostChoices = 6;
  LayoutQuestion question{request, to_qt(failure.what()), {}};
  question.is_lone_image = request.is_lone_image();
  std::vector<UnclearLayout::Candidate> candidates;
  if (question.is_lone_image) {
    read_image(request.paths.front());  // Throws for a damaged one, which is no view of anything.
    candidates = {{"Side by side", {"side-by-side"}}, {"Top and bottom", {"top-bottom"}}};
  }
  const auto* unclear = dynamic_cast<const UnclearLayout*>(&failure);
  if (unclear != nullptr) candidates = unclear->candidates;
  for (const UnclearLayout::Candidate& candidate : candidates) {
    if (question.choices.size() == kMostChoices) break;
    try {
      const SharedSource source = open_source(request.paths, candidate.options);
      question.choices.push_back(
          {to_qt(candidate.label), candidate.options, pairing_preview(*source), source->size()});
    } catch (const Error&) {
      continue;  // A pairing that cannot be read is not worth offering.
    }
  }
  if (unclear != nullptr) offer_single_view(question);
  if (question.choices.empty() && !question.is_lone_image) return std::nullopt;
  return question;
}

Path sample_folder(const std::string& name) {
  return to_path(QCoreApplication::applicationDirPath()).parent_path() / "share/vergence/samples" / name;
}

}  // namespace vergence
