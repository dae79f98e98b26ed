"""Loading a class that a user names as `module:Class` or `file.py:Class`."""

import importlib
import importlib.util
import sys
from functools import cache
from pathlib import Path
from types import ModuleType

from ..errors import InputError, describe


def load_class(reference: str, base: type, what: str) -> type:
    module, _, name = reference.rpartition(":")
    try:
        found = getattr(_import(module), name)
    except Exception as error:
        raise InputError(f"The {what} {reference} could not be loaded. {describe(error)}") from error
    if not (isinstance(found, type) and issubclass(found, base)):
        raise InputError(f"{reference} is not a subclass of switch_tasks.{base.__name__}. Name the class itself.")
    return found


def _import(module: str) -> ModuleType:
    if module.endswith(".py"):
        return _import_file(Path(module).resolve())
    if importlib.util.find_spec(module.partition(".")[0]) is None:
        sys.path.append(str(Path.cwd()))  # An installed program does not look there by itself.
    return importlib.import_module(module)


@cache
def _import_file(path: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location(f"_loaded_{len(sys.modules)}_{path.stem}", path)
    assert spec and spec.loader
    sys.path.append(str(path.parent))
    sys.modules[spec.name] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
