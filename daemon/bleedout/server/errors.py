"""Faults that the user can mend, in words that say how."""

import errno

ADVICE = {
    errno.ENOSPC: " Free some space on that disk.",
    errno.EACCES: " Check that it belongs to you, or choose another place.",
    errno.EROFS: " Choose another place.",
    errno.EEXIST: " A file is in the way of that folder.",
}


class UserError(Exception):
    """Its message names the cause and the cure, and is shown with no traceback."""


def explain(error: OSError) -> str:
    place = f"{error.filename}: " if error.filename else ""
    return f"{place}{error.strerror or error}.{ADVICE.get(error.errno or 0, '')}"
