"""Where a model's files are, and which weights they hold. Nothing here loads torch."""

import hashlib
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from ...errors import InputError
from ...toolkit.files import file_hash

_FILES = ["config.json", "tokenizer.json", "model*.safetensors", "model.safetensors.index.json"]


@dataclass(frozen=True)
class Weights:
    """A folder, or a hub name. A pinned revision identifies the weights before they are downloaded."""

    name: str
    revision: str | None = None

    def folder(self) -> Path:
        """Downloads with a progress bar the first time, and uses no network after that."""
        if (path := Path(self.name).expanduser()).is_dir():
            return path
        from huggingface_hub import snapshot_download

        for offline in (True, False):
            try:
                path = Path(
                    snapshot_download(
                        self.name, revision=self.revision, allow_patterns=_FILES, local_files_only=offline
                    )
                )
            except Exception as error:
                if not offline:
                    cause = str(error).strip().partition("\n")[0]
                    raise InputError(f"{self.name} is no folder, and could not be downloaded. {cause}") from None
            if _complete(path):
                break
        return path

    def identity(self) -> str:
        if self.revision:
            return self.revision
        if not _complete(folder := self.folder()):
            raise InputError(f"{self.name} is not a model. It needs config.json, tokenizer.json and model.safetensors.")
        files = sorted(path for pattern in _FILES for path in folder.glob(pattern))
        return hashlib.sha256("".join(map(file_hash, files)).encode()).hexdigest()


def _complete(folder: Path) -> bool:
    return all(any(folder.glob(pattern)) for pattern in _FILES[:3])


def has_local_extra() -> bool:
    return all(map(find_spec, ("torch", "transformers")))


def require_local_extra(what: str, otherwise: str = "") -> None:
    if not has_local_extra():
        raise InputError(f"{what} needs the `local` extra: pip install 'switch-tasks[local]'. {otherwise}".strip())


GRADER = Weights("MoritzLaurer/deberta-v3-large-zeroshot-v2.0", "cf44676c28ba7312e5c5f8f8d2c22b3e0c9cdae2")
SCREENER = Weights("MoritzLaurer/deberta-v3-base-zeroshot-v2.0", "8e7e5af5983a0ddb1a5b45a38b129ab69e2258e8")
RERANKER = Weights("cross-encoder/ms-marco-MiniLM-L6-v2", "233902d25c440f23af6f7d6e94d2946bac0bee0a")
EMBEDDER = Weights("sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41")
