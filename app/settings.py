"""The user's settings: the pages' options, where things are kept, and the saved default convention."""

import os
from pathlib import Path
from typing import NamedTuple

from fifthcard.core.conventions import Convention, preset
from fifthcard.core.errors import ConventionError
from fifthcard.core.files import replacing

_FORMAT = 1

PAGE_CAMERAS = ("browser", "phone")
"""The sources that are a web page."""


class PageOptions(NamedTuple):
    """The options for the magician's pages. With ``open_browser``, the source ``browser`` starts one."""

    peek: bool = False
    lan: bool = False
    host: str | None = None
    port: int | None = None
    open_browser: bool = True


def settings_path() -> Path:
    if folder := os.environ.get("FIFTHCARD_CONFIG"):
        return Path(folder, "convention.toml")
    from platformdirs import user_config_path

    return user_config_path("fifthcard", appauthor=False) / "convention.toml"


def data_folder() -> Path:
    if folder := os.environ.get("FIFTHCARD_DATA"):
        return Path(folder)
    from platformdirs import user_data_path

    return user_data_path("fifthcard", appauthor=False)


def active_convention(choice: Convention | str | None = None) -> Convention:
    """The convention chosen or, for None, the saved one; ``acm`` if none is saved."""
    if choice is not None:
        return preset(choice).changed(**preset(choice)._asdict())
    path = settings_path()
    if not path.exists():
        return Convention()
    import tomllib

    try:
        stored = {name.lower(): value for name, value in tomllib.loads(path.read_text("utf-8-sig")).items()}
        if stored.pop("format", None) != _FORMAT:
            raise ConventionError(f"this version of fifthcard reads only files that say format = {_FORMAT}")
        return Convention().changed(**stored)
    except (OSError, ValueError, RecursionError, ConventionError) as error:
        raise ConventionError(f"{path}: {error}; mend the file, or run 'fifthcard convention --save -c acm'") from None


def save_convention(convention: Convention) -> Path:
    path = settings_path()
    values = convention._asdict() | {"table": " ".join(convention.table)}
    lines = [f"format = {_FORMAT}", *(f'{name} = "{value}"' for name, value in values.items())]
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as unfinished:
        unfinished.write_text("\n".join(lines) + "\n", "utf-8")
    return path
