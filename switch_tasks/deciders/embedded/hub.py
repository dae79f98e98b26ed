"""Where a model's files are, and which weights they hold. Nothing here loads a runtime."""

import fnmatch
import hashlib
import json
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ...errors import InputError
from ...toolkit.files import file_hash

LONGEST_PROMPT = 8192

_NEEDED = ["config.json", "tokenizer.json"]
_INDEX = "model.safetensors.index.json"
_OPTIONAL = [_INDEX, "tokenizer_config.json", "chat_template.jinja"]
_LOCAL = ["huggingface_hub", "onnx", "onnxruntime", "safetensors", "tokenizers"]
_EXTRAS = {"local": _LOCAL, "train": [*_LOCAL, "torch", "transformers"]}


@dataclass(frozen=True)
class Weights:
    """A folder, or a hub name. A pinned revision identifies the weights before they are downloaded."""

    name: str
    revision: str | None = None
    tensors: str = "model*.safetensors"
    """The files of weights that are needed."""

    @property
    def _files(self) -> list[str]:
        return [*_NEEDED, self.tensors, *_OPTIONAL]

    def folder(self) -> Path:
        """Downloads with a progress bar the first time, and uses no network after that."""
        if (path := Path(self.name).expanduser()).is_dir():
            return path
        from huggingface_hub import snapshot_download

        for offline in (True, False):
            try:
                path = Path(
                    snapshot_download(
                        self.name, revision=self.revision, allow_patterns=self._files, local_files_only=offline
                    )
                )
            except Exception as error:
                if not offline:
                    cause = str(error).strip().partition("\n")[0]
                    raise InputError(f"{self.name} is no folder, and could not be downloaded. {cause}") from None
            if self._is_whole(path):
                break
        return path

    def config(self) -> dict[str, Any]:
        return settings_in(self.folder() / "config.json")

    def window(self) -> int:
        """The most tokens in an instruction model's prompt."""
        return min(int(self.config().get("max_position_embeddings", LONGEST_PROMPT)), LONGEST_PROMPT)

    def identity(self) -> str:
        if self.revision:
            return self.revision
        if not self._is_whole(folder := self.folder()):
            raise InputError(f"{self.name} is not a model. It needs config.json, tokenizer.json and model.safetensors.")
        if not Path(self.name).expanduser().is_dir():
            return folder.name  # The hub's revision.
        files = sorted(path for pattern in self._files for path in folder.glob(pattern))
        return hashlib.sha256("".join(map(file_hash, files)).encode()).hexdigest()

    def _is_whole(self, folder: Path) -> bool:
        shards = fnmatch.filter(set(settings_in(folder / _INDEX).get("weight_map", {}).values()), self.tensors)
        return all(any(folder.glob(pattern)) for pattern in (*_NEEDED, self.tensors, *shards))


def settings_in(path: Path) -> dict[str, Any]:
    """One of a model's JSON files; empty if the model has none of that name."""
    try:
        return dict(json.loads(path.read_bytes())) if path.is_file() else {}
    except ValueError, TypeError:
        raise InputError(f"{path} is damaged. Download or copy the model again.") from None


def has_local_extra() -> bool:
    return all(map(find_spec, _EXTRAS["local"]))


def require_extra(extra: str, what: str, otherwise: str = "") -> None:
    if not all(map(find_spec, _EXTRAS[extra])):
        raise InputError(f"{what} needs the `{extra}` extra: pip install 'switch-tasks[{extra}]'. {otherwise}".strip())


GRADER = Weights("MoritzLaurer/deberta-v3-large-zeroshot-v2.0", "cf44676c28ba7312e5c5f8f8d2c22b3e0c9cdae2")
SCREENER = Weights("MoritzLaurer/deberta-v3-base-zeroshot-v2.0", "8e7e5af5983a0ddb1a5b45a38b129ab69e2258e8")
INSTRUCTOR = Weights("HuggingFaceTB/SmolLM3-3B", "fcdab600285a1a9288ed2b08a38e2499bb9cca79", "model-00001-*")
"""Its first file holds all the layers that are probed."""
RERANKER = Weights("cross-encoder/ms-marco-MiniLM-L6-v2", "233902d25c440f23af6f7d6e94d2946bac0bee0a")
EMBEDDER = Weights("sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41")
