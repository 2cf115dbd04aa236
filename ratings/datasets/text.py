"""A file's text, in blocks of whole lines."""

import codecs
import io
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path

from ratings.datasets.errors import DatasetError

File = Path | zipfile.Path

BLOCK = 2**25
LONGEST_LINE = 2**20


def _as_western(error: UnicodeError) -> tuple[str, int]:
    """MovieLens 1M is Latin-1 and 10M is UTF-8, under the same file names."""
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("western", _as_western)


def text_blocks(file: File) -> Iterator[tuple[int, str]]:
    """Each block with the number of its first line."""
    line = 1
    try:
        with file.open("rb") as stream, io.TextIOWrapper(stream, "utf-8-sig", "western") as text:
            while block := text.read(BLOCK):
                block += _rest_of_row(text, in_quotes=block.count('"') % 2 == 1)
                if "\0" in block:
                    cause = "there is a NUL byte, so this is not plain text. Save it as CSV in UTF-8."
                    raise DatasetError.at(file.name, line + block.count("\n", 0, block.index("\0")), cause)
                if len(block) - block.rfind("\n") > LONGEST_LINE:
                    raise DatasetError.at(file.name, line + block.count("\n"), "the line is over a megabyte long.")
                yield line, block
                line += block.count("\n")
    except OSError as error:
        raise DatasetError(f"{file} cannot be read: {error.strerror or error}.") from error
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise DatasetError(f"{file.name} cannot be unpacked: {error}.") from error


def _rest_of_row(text: io.TextIOWrapper, in_quotes: bool) -> str:
    """Up to the next line end outside quotes. A stray quote has no partner, so the search is bounded."""
    rest = ""
    while len(rest) <= LONGEST_LINE and (line := text.readline(LONGEST_LINE + 1)):
        rest += line
        in_quotes ^= line.count('"') % 2 == 1
        if not in_quotes:
            break
    return rest
