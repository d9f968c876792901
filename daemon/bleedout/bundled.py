"""Where the module and the data files are: inside a wheel, or beside the package in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parents[1]

MODULE = _ROOT / "foundry-module"
CONFIG = _ROOT / "config"
