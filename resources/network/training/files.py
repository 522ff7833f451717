"""Files of weights, and the checkpoints from which a stopped run goes on."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, Protocol, TypeVar

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

Model = TypeVar("Model", bound=nn.Module)


def write_whole(path: Path, write: Callable[[Path], None]) -> None:
    """Writes under another name first, so that a stopped run leaves no half file."""
    temporary = path.with_name(path.name + ".tmp")
    try:
        write(temporary)
        temporary.replace(path)
    except (OSError, RuntimeError, SafetensorError) as error:
        sys.exit(f"Cannot write '{path}': {error}")


def save_weights(model: nn.Module, metadata: dict[str, str], path: Path) -> None:
    tensors = {name: value.half().cpu().contiguous() for name, value in model.state_dict().items()}
    write_whole(path, lambda temporary: save_file(tensors, temporary, metadata))


def load_weights(path: Path, build: Callable[[dict[str, Tensor], dict[str, str]], Model]) -> Model:
    """`build` makes an empty model that fits the file's tensors and metadata, and may bring the tensors up to date."""
    try:
        tensors = load_file(path)
        with safe_open(path, "pt") as file:
            model = build(tensors, file.metadata() or {})
        model.load_state_dict(tensors)
    except KeyError as error:
        sys.exit(f"Cannot read '{path}': it has no {error}, so it holds another kind of network.")
    except (OSError, RuntimeError, SafetensorError, ValueError) as error:
        sys.exit(f"Cannot read '{path}': {error}")
    return model


class Stateful(Protocol):
    def state_dict(self) -> Any: ...  # noqa: ANN401

    def load_state_dict(self, state_dict: Any, /) -> Any: ...  # noqa: ANN401


class Checkpoint:
    """The state of a run's models and optimisers, kept beside its output until that is written."""

    def __init__(self, output: Path, options: object, *parts: Stateful) -> None:
        if not output.parent.is_dir():
            sys.exit(f"Cannot write '{output}': there is no folder '{output.parent}'.")
        self.path = output.with_name(output.name + ".checkpoint")
        self.options, self.parts = repr(options), parts

    def restore(self) -> dict[str, float]:
        """Gives the counters that were saved, or none for a new run."""
        if not self.path.exists():
            return {}
        saved = torch.load(self.path, map_location="cpu")
        if saved["options"] != self.options:
            sys.exit(f"'{self.path}' is from a run with other options; repeat those, or delete it.")
        for part, state in zip(self.parts, saved["parts"], strict=True):
            part.load_state_dict(state)
        return saved["counters"]

    def save(self, **counters: float) -> None:
        state = {"options": self.options, "parts": [part.state_dict() for part in self.parts], "counters": counters}
        write_whole(self.path, lambda temporary: torch.save(state, temporary))

    def remove(self) -> None:
        self.path.unlink(missing_ok=True)
