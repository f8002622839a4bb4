"""Excel and OpenDocument spreadsheets."""

from collections.abc import Iterator

from python_calamine import CalamineWorkbook, PasswordError

from localhyde.documents.model import Block
from localhyde.documents.parts import LOCKED, Source, UnreadableError
from localhyde.documents.readers.tables import table_blocks

_ENCRYPTED_PACKAGE = "EncryptedPackage".encode("utf-16-le")


def read(source: Source) -> Iterator[Block]:
    try:
        workbook = CalamineWorkbook.from_filelike(source.stream)
    except Exception as error:
        # Given a stream, calamine tries each format in turn and reports only that none fitted.
        source.stream.seek(0)
        if isinstance(error, PasswordError) or _ENCRYPTED_PACKAGE in source.stream.read():
            raise UnreadableError(LOCKED) from error
        raise
    for name in workbook.sheet_names:
        sheet = workbook.get_sheet_by_name(name)
        if sheet.start is not None:
            yield from table_blocks((map(_cell_text, row) for row in sheet.iter_rows()), f"sheet {name}")


def _cell_text(value: object) -> str:
    # Spreadsheets show fifteen digits, and no ".0" after a whole number.
    return f"{value:.15g}" if isinstance(value, float) else str(value)
