"""Passwords and keys that were left among an answer's files. They reach neither a model nor a run folder."""

import re
from pathlib import PurePosixPath

EXAMINED_BYTES = 100_000

_NAME = re.compile(
    r".*\.env|\.env[._-].*|\.envrc|[._]netrc|\.npmrc|\.pypirc|\.pgpass|\.git-credentials|credentials"
    r"|id_(rsa|dsa|ecdsa|ed25519)(_sk)?|.*\.(p12|pfx|jks|keystore|ppk)",
    re.IGNORECASE,
)
_TEMPLATES = (".example", ".sample", ".template", ".dist")
_BEGIN = r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
_KEY = re.compile(rf"{_BEGIN}(?:(?!-----).){{40,}}+-----END [A-Z0-9 ]{{0,50}}-----", re.DOTALL)
_KEY_FILE_START = re.compile(rb'(\xef\xbb\xbf)?\s*(-----BEGIN |Bag Attributes|\{\s*"type":\s*"service_account")')
_KEY_TEXT = re.compile(r"[A-Za-z0-9+/]{40}")


def holds_only_secrets(name: str, data: bytes) -> bool:
    """Whether it is a file such as `.env`, or a private key under any name."""
    name = PurePosixPath(name.replace("\\", "/")).name
    if _NAME.fullmatch(name):
        return not name.lower().endswith(_TEMPLATES)
    return _KEY_FILE_START.match(data) is not None and b" PRIVATE KEY" in data[:EXAMINED_BYTES]


def without_keys(text: str) -> str:
    """Source code or notes, less any private key that was pasted in."""
    if "PRIVATE KEY" not in text:
        return text
    return _KEY.sub(lambda key: "[a private key, left out]" if _KEY_TEXT.search(key[0]) else key[0], text)
