"""Runs a user's network for Vergence, in the user's own Python. It is built into the programs, and given with -c.

Requests and answers are lines of JSON on descriptor 3. The first request has the settings, and each later one the size
of a frame. Descriptor 4 is shared memory with that frame's map as floats, and then its two views as RGB bytes.
"""

from __future__ import annotations

import sys

sys.path[:] = filter(None, sys.path)  # A file in the working folder must not pass for a package.

import json
import mmap
import os
import runpy
import signal
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    import numpy as np

#: A value v becomes (v / 255 - mean) / deviation.
VALUE_RANGES = {
    "0-255": ((0, 0, 0), (1 / 255,) * 3),
    "0-1": ((0, 0, 0), (1, 1, 1)),
    "-1-1": ((0.5,) * 3, (0.5,) * 3),
    "imagenet": ((0.485, 0.456, 0.406), (0.229, 0.224, 0.225)),
}
#: Usable maps leave at most 0.75 of the difference between the views, and grossly wrong ones at least 0.9.
MOST_RESIDUAL = 0.85


class Export(NamedTuple):
    """A published export, which is known by the names of its inputs and of one output."""

    title: str
    inputs: str
    output: str
    values: tuple[str, ...]
    sign: int = 1
    multiple: int = 32


EXPORTS = (
    Export("HITNet", "input:0", "reference_output_disparity:0", ("0-1",), multiple=1),
    Export("HITNet", "input", "reference_output_disparity", ("0-1",)),
    Export("RAFT-Stereo", "left right", "upscaled_disparity", ("0-255",), sign=-1),
    Export("Lite Any Stereo", "left right", "disparity", ("0-255",)),
    Export("FoundationStereo", "left right", "disp", ("0-255",)),
    Export("Fast-FoundationStereo or RT-MonSter++", "left_image right_image", "disparity", ("imagenet", "0-255")),
    Export("S2M2", "input_left input_right", "output_disp", ("0-255",)),
    Export("ESS", "input_left input_right", "output_left", ("-1-1",)),
    Export("CREStereo", "left right", "output", ("0-255",)),
    Export("CREStereo", "left right flow_init", "output", ("0-255",)),
    Export("CREStereo", "init_left init_right next_left next_right", "next_output", ("0-255",)),
)


class RefusalError(Exception):
    """Its text is a clause for the user, and it may name the setting that helps."""

    def __init__(self, cause: str, remedy: str = "", values: tuple[str, ...] = (), purpose: str = "") -> None:
        super().__init__(cause)
        self.advice = {"remedy": remedy, "values": values, "purpose": purpose} if remedy else {}


def as_map(output: Any, shape: tuple[int, ...]) -> np.ndarray | None:  # noqa: ANN401
    """An output as one map of that shape. Of a flow's two channels, the first is the disparity."""
    array = np.asarray(output.detach().float().cpu() if hasattr(output, "detach") else output)
    while array.ndim > 2 and array.shape[0] <= 2 and array.shape[:2] != shape:
        array = array[0]
    if array.ndim == 3 and array.shape[2] <= 2:
        array = array[..., 0]
    return array if array.shape == shape and array.dtype.kind in "fiu" else None


def residual(left: np.ndarray, right: np.ndarray, disparity: np.ndarray) -> float:
    """How much of the difference between the views a map leaves, with exposure taken out."""

    def local_error(shift: np.ndarray) -> float:
        columns = np.clip(np.rint(np.arange(shift.shape[1]) - shift), 0, shift.shape[1] - 1).astype(int)
        difference = left[..., 1].astype(np.float32) - np.take_along_axis(right[..., 1], columns, 1)
        sums = np.pad(difference, ((5, 4), (5, 4)), "edge").cumsum(0, float).cumsum(1)
        mean = (sums[9:, 9:] - sums[:-9, 9:] - sums[9:, :-9] + sums[:-9, :-9]) / 81
        return float(np.minimum(abs(difference - mean), 10)[np.isfinite(disparity)].sum())

    known = np.where(np.isfinite(disparity), disparity, 0)
    return (local_error(known) + 1e-3) / (local_error(0 * known) + 1e-3)


class Script:
    """A Python file with match(left, right)."""

    size = (0, 0)
    multiple = 1

    def __init__(self, file: Path, settings: dict[str, Any]) -> None:
        sys.path.insert(0, str(file.parent))
        self.function = runpy.run_path(str(file), run_name="network").get("match")
        self.sign = -1 if settings["sign"] == "negative" else 1
        self.reading = ""
        self.warnings: list[str] | None = None
        if not callable(self.function):
            raise RefusalError("it defines no function match(left, right)", "network")

    def match(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        output = self.function(left, right)  # type: ignore[misc]
        disparity = None if isinstance(output, (tuple, dict)) else as_map(output, left.shape[:2])
        if disparity is None:
            found = f"shape {tuple(output.shape)}" if hasattr(output, "shape") else f"a {type(output).__name__}"
            raise RefusalError(f"match returned {found}, and not one map of shape {left.shape[:2]}")
        return disparity if self.sign > 0 else -disparity.astype(np.float32)


class Onnx:
    """An ONNX file. What its shapes, names and metadata leave open, the first frame has to settle."""

    def __init__(self, file: Path, settings: dict[str, Any]) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = settings["threads"]
        options.log_severity_level = 4
        options.add_session_config_entry("session.force_spinning_stop", "1")
        providers: list[Any] = ["CPUExecutionProvider"]
        if settings["gpu"] >= 0 and "CUDAExecutionProvider" in onnxruntime.get_available_providers():
            providers.insert(0, ("CUDAExecutionProvider", {"device_id": settings["gpu"]}))
        self.session = onnxruntime.InferenceSession(str(file), options, providers=providers)
        self.new_run_options = onnxruntime.RunOptions
        self.thread = ThreadPoolExecutor(1)
        self.settings = settings
        self.inputs = self.session.get_inputs()
        self.outputs = [output.name for output in self.session.get_outputs()]
        names = {tensor.name for tensor in self.inputs}
        self.export = next((e for e in EXPORTS if set(e.inputs.split()) == names and e.output in self.outputs), None)
        self.multiple = self.export.multiple if self.export else 32
        self.views = [tensor for tensor in self.inputs if tensor.name != "flow_init"]
        self.is_channels_last = self.find_layout()
        self.size = max(self.size_of(tensor) for tensor in self.views)
        self.values = ""
        self.sign = 1
        self.reading = ""
        self.warnings: list[str] | None = None

    def find_layout(self) -> bool:
        allowed = (2, 6) if len(self.views) == 1 else (1, 3)
        shapes = [tensor.shape for tensor in self.views]
        layout = self.settings["layout"]
        if len(shapes) in (1, 2, 4) and all(len(shape) == 4 for shape in shapes):
            for name, axis in (("nchw", 1), ("nhwc", 3)):
                if layout == name or (layout == "auto" and all(shape[axis] in allowed for shape in shapes)):
                    return axis == 3
        listed = ", ".join(f"'{tensor.name}' {tensor.shape}" for tensor in self.inputs)
        raise RefusalError(f"its inputs are not two views that network.layout can tell: {listed}", "network")

    def size_of(self, tensor: Any) -> tuple[int, ...]:  # noqa: ANN401
        sides = tensor.shape[1:3] if self.is_channels_last else tensor.shape[2:]
        return tuple(side if isinstance(side, int) and side > 0 else 0 for side in sides)

    def takes_right(self, position: int) -> bool:
        name = self.views[position].name.lower()
        if self.settings["order"] == "auto" and len(self.views) > 1 and ("left" in name) != ("right" in name):
            return "right" in name
        return (position % 2 == 1) != (self.settings["order"] == "right")

    def planes_of(self, view: np.ndarray, is_grey: bool, values: str) -> np.ndarray:
        mean, deviation = (np.array(part, np.float32)[:, None, None] for part in VALUE_RANGES[values])
        if is_grey:
            planes = (view @ np.array([0.299, 0.587, 0.114], np.float32))[None]
            mean, deviation = mean.mean(), deviation.mean()
        else:
            planes = view.transpose(2, 0, 1).astype(np.float32, order="C")
        if values != "0-255":
            planes *= 1 / (255 * deviation)
            planes -= mean / deviation
        return planes[::-1] if self.settings["channels"] == "bgr" else planes

    def feed(self, views: tuple[np.ndarray, np.ndarray], values: str) -> dict[str, np.ndarray]:
        height, width = views[0].shape[:2]
        feed = {}
        for position, tensor in enumerate(self.views):
            is_grey = tensor.shape[3 if self.is_channels_last else 1] in (1, 2)
            side = int(self.takes_right(position))
            planes = self.planes_of(views[side], is_grey, values)
            if len(self.views) == 1:
                planes = np.concatenate([planes, self.planes_of(views[1 - side], is_grey, values)])
            if len(self.views) == 4 and position < 2:
                planes = planes.reshape(-1, height // 2, 2, width // 2, 2).mean((2, 4))
            kind = {"tensor(uint8)": np.uint8, "tensor(float16)": np.float16}.get(tensor.type, np.float32)
            planes = np.rint(planes) if kind is np.uint8 else planes
            feed[tensor.name] = np.ascontiguousarray(
                planes.transpose(1, 2, 0) if self.is_channels_last else planes, kind
            )[None]
        if len(self.views) < len(self.inputs):
            feed["flow_init"] = np.zeros((1, 2, height // 2, width // 2), np.float32)
        return feed

    def run(self, views: tuple[np.ndarray, np.ndarray], values: str) -> tuple[str, np.ndarray]:
        """The output that is the disparity, with its name."""
        options = self.new_run_options()
        # Python sees a signal only between its own instructions, so the network runs on another thread.
        running = self.thread.submit(self.session.run, None, self.feed(views, values), options)
        try:
            outputs = dict(zip(self.outputs, running.result()))  # noqa: B905
        except KeyboardInterrupt:
            options.terminate = True
            wait([running])
            raise
        if self.settings["output"] != "auto":
            names = self.outputs[int(self.settings["output"]) :][:1]
        elif self.export:
            names = [self.export.output]
        else:
            others = ("secondary", "conf", "occ", "right")
            names = sorted(self.outputs, key=lambda n: (any(w in n.lower() for w in others), "disp" not in n.lower()))
        shape = views[0].shape[:2]
        for name in names:
            if (disparity := as_map(outputs[name], shape)) is not None:
                return name, disparity
        listed = ", ".join(f"'{name}' {np.shape(output)}" for name, output in outputs.items())
        raise RefusalError(f"network.output finds no map of shape {shape} among {listed}", "network")

    def stated_values(self) -> tuple[tuple[str, ...], str]:
        """The ranges that the settings or the file state, and which of them does."""
        noted = self.session.get_modelmeta().custom_metadata_map.get("values")
        if self.settings["values"] != "auto":
            return (self.settings["values"],), "as given"
        if self.views[0].type == "tensor(uint8)":
            return ("0-255",), "as its type says"
        if noted in VALUE_RANGES:
            return (noted,), "as its metadata says"
        return (self.export.values, f"as in {self.export.title}") if self.export else ((), "")

    def settle(self, views: tuple[np.ndarray, np.ndarray]) -> np.ndarray:
        """Chooses the values and the sign, and returns their map."""
        given_sign = {"positive": 1, "negative": -1}.get(self.settings["sign"])
        trials = {}

        def is_usable(values: str) -> bool:
            name, output = self.run(views, values)
            residuals = {sign: residual(*views, sign * output.astype(np.float32)) for sign in (1, -1)}
            sign = given_sign or min(residuals, key=residuals.__getitem__)
            if not given_sign and residuals[sign] > MOST_RESIDUAL:
                sign = self.export.sign if self.export else -1 if np.mean(output < 0) > 0.9 else 1
            trials[values] = name, sign, sign * output.astype(np.float32)
            return residuals[sign] <= MOST_RESIDUAL

        stated, reason = self.stated_values()
        usable = [values for values in stated if is_usable(values)]
        is_only_a_name = reason.startswith("as in") or not stated
        if not usable and is_only_a_name:
            usable = [values for values in VALUE_RANGES if values not in stated and is_usable(values)]
        candidates = usable or list(stated or VALUE_RANGES)
        if len(stated) != 1 or candidates[0] != stated[0]:
            reason = "since no other range gives another map that fits the views"
        first = trials[candidates[0]][2]
        if not all(np.allclose(trials[values][2], first, atol=0.01, equal_nan=True) for values in candidates):
            choices = tuple(f"network.values={values}" for values in candidates)
            raise RefusalError(
                "neither it nor the pictures tell which values it takes, which network.values has to say",
                "set",
                choices,
            )
        self.values = candidates[0]
        name, self.sign, disparity = trials[self.values]
        place = "GPU" if self.session.get_providers()[0] == "CUDAExecutionProvider" else "CPU"
        is_grey = self.views[0].shape[3 if self.is_channels_last else 1] in (1, 2)
        self.reading = (
            f"The network runs on the {place}, and takes {'grey' if is_grey else self.settings['channels'].upper()} in "
            f"{'NHWC' if self.is_channels_last else 'NCHW'}, with values {self.values} {reason}. "
            f"The disparity is {'minus ' if self.sign < 0 else ''}its output '{name}'."
        )
        return disparity

    def match(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        if not self.values:
            return self.settle((left, right))
        disparity = self.run((left, right), self.values)[1]
        return disparity if self.sign > 0 else -disparity.astype(np.float32)


class Host:
    def __init__(self, file: Path) -> None:
        self.file = file
        self.is_busy = False
        self.network: Script | Onnx
        self.memory: mmap.mmap | bytes = b""

    def interrupt(self, *_: object) -> None:
        if self.is_busy:
            self.is_busy = False
            raise KeyboardInterrupt

    def load(self, settings: dict[str, Any]) -> dict[str, Any]:
        global np
        import numpy as np

        self.network = (Script if self.file.suffix.lower() == ".py" else Onnx)(self.file, settings)
        height, width = self.network.size
        return {"height": height, "width": width, "multiple": self.network.multiple}

    def match(self, request: dict[str, Any]) -> dict[str, Any]:
        shape = request["height"], request["width"]
        pixels = shape[0] * shape[1]
        if len(self.memory) < 10 * pixels:
            self.memory = mmap.mmap(4, 10 * pixels)
        result = np.frombuffer(self.memory, np.float32, pixels).reshape(shape)
        left, right = np.frombuffer(self.memory, np.uint8, 6 * pixels, 4 * pixels).reshape(2, *shape, 3)
        network = self.network
        # A script may write into its arguments.
        originals = (left.copy(), right.copy()) if network.warnings is None else None
        result[...] = network.match(left, right)
        warnings = []
        if not result.min() > -np.inf:
            if np.isnan(result).all():
                raise RefusalError("its map is NaN everywhere")
            warnings.append("The network's map has NaN or -inf in places, which are left invalid.")
            result[~np.isfinite(result)] = np.inf
        if originals:
            fits = residual(*originals, result) <= MOST_RESIDUAL
            doubt = (
                "The network's first map does not fit the views; check its values, its sign and the order of its views."
            )
            network.warnings = [] if fits else [doubt]
        return {"reading": network.reading, "warnings": warnings + (network.warnings or [])}

    def answer(self, step: Callable[[dict[str, Any]], dict[str, Any]], request: dict[str, Any]) -> dict[str, Any]:
        try:
            self.is_busy = True
            answer = step(request)
            self.is_busy = False
            return answer
        except BaseException as failure:
            self.is_busy = False
            refusal = self.refusal_of(failure, is_loading=step == self.load)
            return {
                "error": " ".join(str(refusal).split()).rstrip(".").encode(errors="replace").decode(),
                **refusal.advice,
            }

    def refusal_of(self, failure: BaseException, is_loading: bool) -> RefusalError:
        if isinstance(failure, RefusalError):
            return failure
        if isinstance(failure, ModuleNotFoundError):
            cause = f"'{sys.executable}' lacks the package '{failure.name}', so install it there"
            return RefusalError(cause, "python", purpose="for another Python")
        lines = [
            frame.lineno for frame in traceback.extract_tb(failure.__traceback__) if frame.filename == str(self.file)
        ]
        place = f"line {lines[-1]}" if lines else "it"
        return RefusalError(f"{place} raised {type(failure).__name__}: {failure}", "network" if is_loading else "")


def main() -> None:
    host = Host(Path(sys.argv[1]))
    sys.argv[:] = sys.argv[1:]
    signal.signal(signal.SIGINT, host.interrupt)
    os.set_inheritable(3, False)
    with open(3, "rb") as requests:
        for number, line in enumerate(requests):
            answer = host.answer(host.match if number else host.load, json.loads(line))
            sys.stdout.flush()
            os.write(3, json.dumps(answer).encode() + b"\n")


main()
