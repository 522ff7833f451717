#include <vergence/vergence.h>

#include <iostream>

int main(int argc, char** argv) {
  if (argc != 4) {
    std::cerr << "Usage: match-pair LEFT RIGHT OUTPUT.pfm\n";
    return 2;
  }
  try {
    vergence::StereoMatcher matcher;
    matcher.set("sgm.paths", "8");
    const vergence::Disparities map = matcher.match(argv[1], argv[2]);
    map.save(argv[3]);
    std::cout << map.width << " x " << map.height << " on the " << matcher.device() << '\n';
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
