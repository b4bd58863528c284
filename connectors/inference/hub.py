"""Finds a model's files, on disk or on the Hugging Face hub, and runs them on the CPU."""

import logging
import threading
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

from truthlock.core.errors import ModelUnavailableError

logger = logging.getLogger(__name__)

T = TypeVar("T")

ONNX_FILES = ("onnx/model.onnx", "model.onnx")
"""Where exporters put a model, within its folder."""


@dataclass(frozen=True)
class ModelRef:
    """`owner/name` or `owner/name@revision` on the hub, or the path of a folder."""

    name: str

    @property
    def folder(self) -> Path | None:
        """The folder that it names, whether or not that exists, or None for a model on the hub."""
        path = Path(self.name).expanduser()
        return path if path.is_absolute() or self.name.startswith(".") or path.is_dir() else None

    @property
    def label(self) -> str:
        """Its name in records and messages, which outsiders read, so without a folder's parents."""
        return self.folder.resolve().name if self.folder else self.name

    def file(self, *names: str) -> Path:
        """Return the first of these files that is on this machine, or else download the first that the hub has."""
        found = self._on_disk(names) or (None if self.folder else self._download(names))
        if found is None:
            raise ModelUnavailableError(f"The model {self.label} has no {' or '.join(names)}.")
        return found

    def _on_disk(self, names: tuple[str, ...]) -> Path | None:
        if folder := self.folder:
            return next((folder / name for name in names if (folder / name).is_file()), None)
        from huggingface_hub import try_to_load_from_cache

        repo, _, revision = self.name.partition("@")
        cached = (try_to_load_from_cache(repo, name, revision=revision or None) for name in names)
        return next((Path(path) for path in cached if isinstance(path, str)), None)

    def _download(self, names: tuple[str, ...]) -> Path | None:
        from huggingface_hub import hf_hub_download
        from huggingface_hub.errors import RemoteEntryNotFoundError

        repo, _, revision = self.name.partition("@")
        for name in names:
            try:
                return Path(hf_hub_download(repo, name, revision=revision or None))
            except RemoteEntryNotFoundError:
                continue
            except Exception as error:  # The client's errors share no base class.
                raise ModelUnavailableError(
                    f"The model {repo} is not on this machine and could not be downloaded. Run `truthlock models fetch`"
                    " with network access, or copy the Hugging Face cache from a machine that has the model."
                ) from error
        return None


class Lazy(Generic[T]):
    """Loads on first use, once, however many threads ask. A load that fails is tried again on the next use."""

    def __init__(self, load: Callable[[], T]) -> None:
        self._load = load
        self._lock = threading.Lock()
        self._value: T | None = None

    def get(self) -> T:
        with self._lock:
            if self._value is None:
                self._value = self._load()
            return self._value


def open_tokenizer(model: ModelRef) -> Any:
    """Return the model's tokenizer, set neither to pad nor to truncate."""
    from tokenizers import Tokenizer

    path = model.file("tokenizer.json")
    try:
        tokenizer = Tokenizer.from_file(str(path))
    except Exception as error:  # The library raises nothing narrower.
        raise damaged(model, path) from error
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


class Network:
    """An ONNX transformer that reads one unpadded sequence a call. On a CPU, batches are no faster."""

    def __init__(self, model: ModelRef, path: Path, *, on_one_core: bool = False) -> None:
        """A small network does more with a call on each core than with every core on a call."""
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = int(on_one_core)  # 0 is every core.
        # Spinning threads would take the cores from the other model, and from the server.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.add_session_config_entry("session.inter_op.allow_spinning", "0")
        try:
            self._session = onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])
        except Exception as error:  # The runtime's errors share no base class.
            raise damaged(model, _short_weights(path) or path) from error
        self._inputs = {given.name: given.type for given in self._session.get_inputs()}
        # Where a call uses every core, a second one at the same time would only add its memory.
        self._lock = nullcontext() if on_one_core else threading.Lock()

    def run(self, encoding: Any) -> Any:
        """Return the network's first output for a tokenizer's encoding."""
        import numpy as np

        known = {
            "input_ids": encoding.ids,
            "attention_mask": encoding.attention_mask,
            "token_type_ids": encoding.type_ids,
        }
        feed = {
            name: np.array([values], dtype=np.int32 if "int32" in self._inputs[name] else np.int64)
            for name, values in known.items()
            if name in self._inputs
        }
        with self._lock:
            return self._session.run(None, feed)[0][0]


class DamagedModelError(ModelUnavailableError):
    """Its message may reach a record, which outsiders read, so the whole path is only for the log and the doctor."""

    def __init__(self, message: str, path: Path) -> None:
        super().__init__(message)
        self.path = path


def damaged(model: ModelRef, path: Path) -> DamagedModelError:
    from huggingface_hub import constants

    logger.error("The model file %s cannot be read.", path)
    is_converted = path.is_relative_to(constants.HF_ASSETS_CACHE)  # A conversion is made again only as a whole.
    remedy = "Delete its folder" if is_converted else "Replace it, or delete it"
    return DamagedModelError(
        f"The file {path.name} of the model {model.label} cannot be read. {remedy} and run `truthlock models fetch`.",
        path,
    )


def _short_weights(graph: Path) -> Path | None:
    """Return a file that a sound graph keeps weights in, and that is missing or ends before they do."""
    import onnx

    try:
        tensors = onnx.load(graph, format="protobuf", load_external_data=False).graph.initializer
    except Exception:  # The graph itself is damaged. The parser's errors share no base class.
        return None
    for tensor in tensors:
        if place := {entry.key: entry.value for entry in tensor.external_data}:
            path = graph.parent / str(place.get("location"))
            if not path.is_file() or path.stat().st_size < int(place.get("offset", 0)) + int(place.get("length", 0)):
                return path
    return None
