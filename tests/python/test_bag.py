import subprocess
import sys

import cv2
import numpy as np
import pytest
from rosbags import rosbag1, rosbag2
from rosbags.typesys import Stores, get_typestore

import vergence
from vergence.bag import unpack
from vergence.bag._topics import choose_views, info_topic_of

pytestmark = pytest.mark.filterwarnings("ignore::vergence.Notice")

START = 1_700_000_000 * 10**9
FRAME = 50_000_000


class Bag:
    """Writes a bag of the kind that the name's extension says."""

    def __init__(self, folder, extension):
        self.is_ros1 = extension == ".bag"
        self.store = get_typestore(Stores.ROS1_NOETIC if self.is_ros1 else Stores.ROS2_HUMBLE)
        self.path = folder / ("drive.bag" if self.is_ros1 else "drive")
        if self.is_ros1:
            self.writer = rosbag1.Writer(self.path)
        else:
            plugin = rosbag2.StoragePlugin.MCAP if extension == ".mcap" else rosbag2.StoragePlugin.SQLITE3
            self.writer = rosbag2.Writer(self.path, version=9, storage_plugin=plugin)
        self.connections = {}

    def __enter__(self):
        self.writer.open()
        return self

    def __exit__(self, *_):
        self.writer.close()

    def add(self, topic, kind, time, stamp=None, **fields):
        types, kind = self.store.types, f"sensor_msgs/msg/{kind}"
        moment = types["builtin_interfaces/msg/Time"](*divmod(time if stamp is None else stamp, 10**9))
        header = types["std_msgs/msg/Header"](*([0] if self.is_ros1 else []), moment, "camera")
        if topic not in self.connections:
            self.connections[topic] = self.writer.add_connection(topic, kind, typestore=self.store)
        serialize = self.store.serialize_ros1 if self.is_ros1 else self.store.serialize_cdr
        self.writer.write(self.connections[topic], time, serialize(types[kind](header=header, **fields), kind))

    def add_image(self, topic, time, pixels, encoding, stamp=None):
        rows = np.pad(np.ascontiguousarray(pixels).view(np.uint8).reshape(len(pixels), -1), ((0, 0), (0, 6)))
        shape = {"height": len(pixels), "width": pixels.shape[1], "step": rows.shape[1]}
        is_big = int(pixels.dtype.byteorder == ">")
        self.add(topic, "Image", time, stamp, encoding=encoding, is_bigendian=is_big, data=rows.ravel(), **shape)

    def add_info(self, topic, size, **matrices):
        fields = {name if self.is_ros1 else name.lower(): np.ravel(value) for name, value in matrices.items()}
        roi = self.store.types["sensor_msgs/msg/RegionOfInterest"](0, 0, 0, 0, False)
        fields |= {"width": size[0], "height": size[1], "binning_x": 0, "binning_y": 0, "roi": roi}
        self.add(topic, "CameraInfo", START, distortion_model="plumb_bob", **fields)


def add_rig(bag, calibration):
    rig, size = np.load(calibration), (248, 166)
    turns_and_projections = cv2.stereoRectify(
        rig["K1"], rig["D1"], rig["K2"], rig["D2"], size, rig["R"], rig["T"].reshape(3, 1)
    )
    for index, side in enumerate(("left", "right")):
        turn, projection = turns_and_projections[index : index + 3 : 2]
        bag.add_info(f"/stereo/{side}/camera_info", size, K=rig["K1"], D=rig["D1"], R=turn, P=projection)


def median_depth(result):
    return np.median(result.depth[60:110, 100:150])


@pytest.mark.parametrize("extension", [".bag", ".db3", ".mcap"])
def test_a_raw_rig_comes_out_with_its_times_and_metres(extension, raw_rig, tmp_path):
    left, right, calibration = raw_rig
    with Bag(tmp_path, extension) as bag:
        add_rig(bag, calibration)
        for index in range(5):
            bag.add_image("/stereo/left/image_raw", START + index * FRAME, left[..., ::-1], "rgb8")
            # The right camera drops a frame, and stamps some a little later.
            if index != 1:
                bag.add_image("/stereo/right/image_raw", START + index * FRAME + index % 2 * 1000, right, "bgr8")
    file = bag.path if bag.is_ros1 else next(bag.path.glob("*" + extension))
    for given in (file, bag.path):
        with pytest.raises(vergence.Error, match="vergence-bag"):
            vergence.open(given)

    assert unpack(file, folder=tmp_path / "frames") == (5, 4)
    frames = vergence.open(tmp_path / "frames")
    assert [int(frame.name) for frame in frames] == [START + index * FRAME for index in (0, 2, 3, 4)]
    assert np.array_equal(frames[2].left, left)
    assert np.array_equal(frames[2].right, right)
    direct = vergence.Matcher(calibration=calibration, baseline_unit="m").match(left, right)
    assert median_depth(vergence.Matcher().match(frames[0])) == pytest.approx(median_depth(direct), rel=0.03)


def test_compressed_rectified_topics_keep_their_bytes_and_are_not_rectified_again(views, raw_rig, tmp_path):
    with Bag(tmp_path, ".mcap") as bag:
        add_rig(bag, raw_rig[2])
        for side, view in zip(("left", "right"), views, strict=True):
            data = cv2.imencode(".jpg", view)[1].ravel()
            bag.add(f"/stereo/{side}/image_rect/compressed", "CompressedImage", START, 0, format="jpeg", data=data)
    unpack(bag.path, folder=tmp_path / "frames")
    assert (tmp_path / f"frames/right/{START}.jpg").read_bytes() == data.tobytes()
    rig = vergence.Calibration.load(tmp_path / "frames")
    assert (rig.is_rectified, rig.baseline_m) == (True, pytest.approx(0.193))


GREY = np.arange(48, dtype=np.uint8).reshape(6, 8)


@pytest.mark.parametrize(
    ("encoding", "sent", "saved"),
    [
        ("mono8", GREY, GREY),
        ("bayer_rggb8", GREY, GREY),
        ("mono16", (GREY * np.uint16(300)).astype(">u2"), GREY * np.uint16(300)),
        ("32FC1", GREY / np.float32(64), GREY / np.float32(64)),
        ("rgba8", np.dstack([GREY, GREY + 1, GREY + 2, GREY + 3]), np.dstack([GREY + 2, GREY + 1, GREY])),
        ("yuv422", np.dstack([GREY * 0, GREY]), GREY),
        ("yuv422_yuy2", np.dstack([GREY, GREY * 0]), GREY),
    ],
)
def test_encodings(encoding, sent, saved, tmp_path):
    with Bag(tmp_path, ".bag") as bag:
        for topic in ("/cam0/image_raw", "/cam1/image_raw"):
            bag.add_image(topic, START, sent, encoding)
        bag.add_image("/cam0/image_raw", START + FRAME, sent, "h264")
    with pytest.warns(vergence.Notice, match="1 of the images cannot be used.*h264"):
        assert unpack(bag.path, folder=tmp_path / "frames") == (1, 1)
    assert np.array_equal(cv2.imread(str(next((tmp_path / "frames/left").iterdir())), cv2.IMREAD_UNCHANGED), saved)


@pytest.mark.parametrize(
    ("pair", "others"),
    [
        (("/camera/infra1/image_rect_raw", "/camera/infra2/image_rect_raw"), ["/camera/depth/image_rect_raw"]),
        (
            ("/zed/left/image_rect_color", "/zed/right/image_rect_color"),
            ["/zed/left_raw/image", "/zed/right_raw/image"],
        ),
        (("/camLeft/image", "/camRight/image"), ["/camLeft/depth", "/camRight/depth"]),
        (("/cam0/image_raw", "/cam1/image_raw"), ["/cam2/image_raw"]),
    ],
)
def test_the_names_of_topics_tell_the_pair(pair, others):
    assert choose_views([*others, *pair[::-1]], None, None) == pair


def test_each_view_gets_its_own_camera_info():
    infos = ["/zed/camera_info", "/zed/left/camera_info", "/zed/left_raw/camera_info", "/zed/right/camera_info"]
    assert info_topic_of("/zed/left/image/compressed", "/zed/right/image/compressed", infos) == infos[1]
    assert info_topic_of("/zed/left_image", "/zed/right_image", infos) is None


def test_the_command_names_the_cause_and_loses_nothing(tmp_path):
    def run(*arguments):
        done = subprocess.run(
            [sys.executable, "-m", "vergence.bag", *arguments], cwd=tmp_path, capture_output=True, text=True
        )
        return done.returncode, done.stdout + done.stderr

    with Bag(tmp_path, ".bag") as bag:
        for topic in ("/port", "/starboard"):
            bag.add_image(topic, START, GREY, "mono8")
    (tmp_path / "cut.bag").write_bytes(bag.path.read_bytes()[:4500])
    for arguments, cause in [
        (["drive.bag", "-o", "out"], "/port, /starboard"),
        (["drive.bag", "-o", "out", "--left", "/port", "--right", "/bow"], "no images on '/bow'"),
        (["drive.bag", "-o", "."], "new or empty folder"),
        (["cut.bag", "-o", "out"], "Cannot unpack 'cut.bag'"),
        (["none.mcap", "-o", "out"], "Cannot unpack 'none.mcap'"),
    ]:
        status, said = run(*arguments)
        assert (status, cause in said, "Traceback" in said) == (1, True, False), said
        assert sorted(file.name for file in tmp_path.iterdir()) == ["cut.bag", "drive.bag"]
    status, said = run("drive.bag", "-o", "out", "--left", "port", "--right", "starboard")
    assert (status, "1 left and 1 right" in said, "no calibration" in said) == (0, True, True)
