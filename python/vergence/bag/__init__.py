"""Unpacks the stereo topics of a ROS bag into a folder that Vergence opens. It needs the `rosbags` library."""

from ._unpack import unpack

__all__ = ["unpack"]
