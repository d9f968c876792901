"""The standalone module, unzipped as Foundry would."""

import shutil

from tools.standalone import EDITION, build


def unzipped_module(folder):
    """The zip is left beside it."""
    build(folder, {})
    shutil.unpack_archive(folder / EDITION.archive, folder / "bleedout")
    return folder / "bleedout"
