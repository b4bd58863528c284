"""Ships the server's own receipt checker inside the client, so that it is written once.

In a checkout, `truthlock_client/_proofs.py` imports it from `truthlock.proofs`. In a wheel or an sdist, that file
becomes the `__init__.py` of a package that holds the modules that it needs, with their imports pointed at it.
"""

import re
import shutil
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

_ANCHORS = ("bitcoin", "entries", "findings", "keyless", "notes", "public_logs", "rekor", "roots", "timestamps")
SHARED = (
    *("canonical", "checkpoints", "errors", "keys", "merkle", "receipt_times", "receipts", "schemas"),
    *(f"anchors/{name}" for name in ("__init__", *_ANCHORS)),
)


class SharedProofs(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        self._folder = Path(tempfile.mkdtemp())
        front = root / "truthlock_client" / "_proofs.py"
        if version == "editable" or not front.exists():  # An sdist already holds the package.
            return
        sources = {"__init__": front} | {name: root.parent / "truthlock" / "proofs" / f"{name}.py" for name in SHARED}
        (self._folder / "anchors").mkdir()
        for name, source in sources.items():
            # A missing library is named by its extra, which the client has under the same name.
            code = source.read_text(encoding="utf-8").replace("truthlock-server[", "truthlock-client[")
            moved = re.sub(r"\bfrom truthlock\.proofs\b", "from truthlock_client._proofs", code)
            (self._folder / f"{name}.py").write_text(moved, encoding="utf-8")
        build_data["force_include"][str(self._folder)] = "truthlock_client/_proofs"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        shutil.rmtree(self._folder)
