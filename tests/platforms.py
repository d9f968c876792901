"""Marks for the tests that a system can't run, each with its reason."""

import ctypes
import sys

import pytest

WINDOWS = sys.platform == "win32"
WINE = WINDOWS and hasattr(ctypes.windll.ntdll, "wine_get_version")


def only_on(platform, reason):
    return pytest.mark.skipif(sys.platform != platform, reason=reason)


def not_on_windows(reason):
    return pytest.mark.skipif(WINDOWS, reason=reason)


def not_in_wine(reason):
    return pytest.mark.skipif(WINE, reason=reason)


changes_open_files = not_on_windows("Windows lets no one delete or replace a file that is open")
