// Renders the street sample into the folder given, as part of the build.
#include "app/synthetic/street.h"

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  vergence::write_street(argv[1], {768, 288}, 20);
  return 0;
}
