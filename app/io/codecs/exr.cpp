#include <IexBaseExc.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfIntAttribute.h>
#include <ImfOutputFile.h>
#include <ImfStdIO.h>
#include <algorithm>
#include <opencv2/core.hpp>
#include <vector>

#include "app/io/codecs/codecs.h"

namespace vergence::codecs {
namespace {

/// The colours if there are any, or else the luminance, or else the first channels, in OpenCV's order.
std::vector<std::string> exr_channels_to_read(const Imf::ChannelList& channels) {
  std::vector<std::string> names;
  for (auto channel = channels.begin(); channel != channels.end(); ++channel)
    names.emplace_back(channel.name());
  const auto place = [](const std::string& name) {
    const size_t dot = name.rfind('.') + 1;
    const size_t rank = name.size() == dot + 1
                            ? std::string_view("RGBYAZ").find(static_cast<char>(std::toupper(name.back())))
                            : std::string::npos;
    return std::pair(name.substr(0, dot), rank);
  };
  std::ranges::stable_sort(names, {}, place);
  names.resize(names.size() >= 3 ? 3 : 1);
  std::ranges::reverse(names);
  return names;
}

Imf::FrameBuffer exr_frame_of(const cv::Mat& image, const std::vector<std::string>& names,
                              const Imath::Box2i& window) {
  Imf::FrameBuffer frame;
  for (size_t i = 0; i < names.size(); ++i)
    frame.insert(names[i],
                 Imf::Slice::Make(Imf::FLOAT, image.ptr<float>() + i, window, image.elemSize(), image.step));
  return frame;
}

}  // namespace

cv::Mat read_exr(const Path& path) try {
  Imf::InputFile file(path.c_str(), 0);
  const Imath::Box2i window = file.header().dataWindow();
  const std::vector<std::string> names = exr_channels_to_read(file.header().channels());
  cv::Mat image =
      allocate_image(path, int64_t{window.max.x} - window.min.x + 1, int64_t{window.max.y} - window.min.y + 1,
                     CV_32FC(static_cast<int>(names.size())));
  file.setFrameBuffer(exr_frame_of(image, names, window));
  file.readPixels(window.min.y, window.max.y);
  if (file.header().channels()[names.front()].type == Imf::UINT) image /= 0x1p32;
  const auto* tag = file.header().findTypedAttribute<Imf::IntAttribute>("Orientation");
  return upright_by_tag(image, tag != nullptr ? tag->value() : 1);
} catch (const Iex::BaseExc& error) {
  fail_to_decode(path, error.what());
}

std::string encode_exr(const cv::Mat& image) {
  cv::Mat values;
  image.convertTo(values, CV_32F);
  const auto names =
      image.channels() == 1 ? std::vector<std::string>{"Y"} : std::vector<std::string>{"B", "G", "R"};
  Imf::Header header(values.cols, values.rows);
  for (const std::string& name : names) header.channels().insert(name, Imf::Channel(Imf::FLOAT));
  Imf::StdOSStream stream;
  {
    Imf::OutputFile file(stream, header, 0);
    file.setFrameBuffer(exr_frame_of(values, names, header.dataWindow()));
    file.writePixels(values.rows);
  }
  return stream.str();
}

}  // namespace vergence::codecs
