"""The command `vergence-bag`."""

import argparse
import sys
import warnings

from .._native import Error, Notice
from ._unpack import unpack


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="vergence-bag",
        description="Unpack the stereo topics of a ROS 1 or ROS 2 bag into a folder that Vergence opens.",
        epilog="Example: vergence-bag drive.mcap -o drive",
    )
    parser.add_argument("bags", nargs="+", metavar="BAG", help=".bag, .db3 or .mcap files, or a ROS 2 bag's folder")
    parser.add_argument("-o", "--output", required=True, metavar="FOLDER", help="a new or empty folder")
    parser.add_argument("--left", metavar="TOPIC", help="the left images; by default the topics' names tell")
    parser.add_argument("--right", metavar="TOPIC", help="the right images")
    arguments = parser.parse_args()
    with warnings.catch_warnings(record=True) as notices:
        warnings.simplefilter("default", Notice)
        try:
            left, right = unpack(*arguments.bags, folder=arguments.output, left=arguments.left, right=arguments.right)
        except Error as failure:
            print(failure, file=sys.stderr)
            return 1
    for notice in notices:
        print(notice.message, file=sys.stderr)
    print(f"Wrote {left} left and {right} right images to '{arguments.output}'.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
