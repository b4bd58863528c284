"""Finds the ONNX file of an entailment model, and builds it once for a model that ships without one."""

import hashlib
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from connectors.inference.hub import ONNX_FILES, ModelRef
from truthlock.core.errors import ModelUnavailableError

_WEIGHTS = "model.safetensors"
_GRAPH = "model.onnx"

_GRAPH_VERSION = 2
"""Raise it when `deberta` writes another graph, so that old files are not used."""

_DEBERTA_V3 = {
    "model_type": "deberta-v2",
    "hidden_act": "gelu",
    "norm_rel_ebd": "layer_norm",
    "position_biased_input": False,
    "relative_attention": True,
    "share_att_key": True,
    "type_vocab_size": 0,
}


def onnx_file(model: ModelRef, config: dict[str, Any], adapter: Path | None = None) -> Path:
    if adapter:
        return _converted(model, model.file(_WEIGHTS), adapter)
    if config.get("conv_kernel_size") or any(config.get(key) != value for key, value in _DEBERTA_V3.items()):
        return model.file(*ONNX_FILES)
    # On the hub the weights come first, so that every mirror of a model gives the same grades.
    path = model.file(*ONNX_FILES, _WEIGHTS) if model.folder else model.file(_WEIGHTS, *ONNX_FILES)
    return _converted(model, path, None) if path.name == _WEIGHTS else path


def _converted(model: ModelRef, weights: Path, adapter: Path | None) -> Path:
    from filelock import FileLock
    from huggingface_hub import constants

    try:
        name = _digest(model, weights)[:32] + (f"-{_file_digest(adapter)[:16]}" if adapter else "")
        folder = Path(constants.HF_ASSETS_CACHE) / "truthlock" / f"{name}-v{_GRAPH_VERSION}"
        if not folder.exists():
            folder.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(folder.with_suffix(".lock")):
                if not folder.exists():
                    _convert(model, weights, adapter, folder)
    except OSError as error:
        raise ModelUnavailableError(
            f"The model {model.label} could not be converted in the Hugging Face cache: {error.strerror}."
            " Run `truthlock models fetch` as a user who can write there."
        ) from error
    return folder / _GRAPH


def _digest(model: ModelRef, weights: Path) -> str:
    if not model.folder and weights.is_symlink():
        return weights.resolve().name  # The hub's cache names each file by its hash.
    return _file_digest(weights)


def _file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _convert(model: ModelRef, weights: Path, adapter: Path | None, folder: Path) -> None:
    """Convert in a process of its own, which gives all its memory back. The folder appears whole or not at all."""
    partial = folder.with_suffix(".partial")
    shutil.rmtree(partial, ignore_errors=True)  # A conversion that was killed leaves it behind.
    partial.mkdir()
    # -P keeps a folder named `grading` in the working directory from being imported instead.
    program = [sys.executable, "-P", "-m", "grading.graders.local.deberta"]
    paths = [model.file("config.json"), weights, partial / _GRAPH, *([adapter] if adapter else [])]
    result = subprocess.run([*program, *paths], capture_output=True, text=True, check=False)
    if result.returncode:
        shutil.rmtree(partial)
        raise ModelUnavailableError(
            f"The model {model.label} could not be converted. Check that its {_WEIGHTS} is whole, and that there is"
            " a gigabyte of free memory and of free disk, then run `truthlock models fetch`."
        ) from RuntimeError(result.stderr)
    partial.rename(folder)
