"""The model format: a zip archive of JSON and the library's own model. See docs/fit.md."""

import io
import json
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ...errors import InputError, first_line
from ...files.text import check_size, read_file
from ...files.writing import whole_file

FORMAT_VERSION = 1
MOST_MEGABYTES = 4000  # unpacked
_DESCRIPTION = "model.json"


def write_model_file(path: Path, description: dict[str, Any], booster: bytes) -> None:
    stored = json.dumps({"format_version": FORMAT_VERSION} | description, indent=1)
    with (
        whole_file(path) as file,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        archive.writestr(_DESCRIPTION, stored)
        archive.writestr(description["booster_file"], booster)


def read_model_file(path: Path) -> tuple[dict[str, Any], bytes]:
    """The archive's checksums catch damage, which the libraries' own loaders can crash on."""
    content = read_file(path, MOST_MEGABYTES, "model file")
    if not content.startswith(b"PK"):
        raise InputError(f"{str(path)!r} is not a model file. The fit command makes one.")
    with damage_as_input_error(path), zipfile.ZipFile(io.BytesIO(content)) as archive:
        check_size(sum(entry.file_size for entry in archive.filelist), MOST_MEGABYTES, "model")
        description = json.loads(archive.read(_DESCRIPTION))
        if (version := description["format_version"]) > FORMAT_VERSION:
            raise InputError(
                f"The model has format version {version}, newer than version {FORMAT_VERSION}, "
                "which this release reads. Upgrade Early Stopping Lab."
            )
        return description, archive.read(description["booster_file"])


@contextmanager
def damage_as_input_error(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # of the archive, of JSON, or of a library
        cause = first_line(error)
        raise InputError(f"{str(path)!r} is damaged, or is not a model file: {cause}") from error
