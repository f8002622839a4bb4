"""EPUB, in reading order. Its pieces are called sections, as the cover and contents are among them."""

import posixpath
from collections.abc import Iterator
from urllib.parse import unquote
from xml.etree.ElementTree import fromstring
from zipfile import ZipFile

from localhyde.documents.parts import Gap, Part, Source, UnreadableError
from localhyde.documents.readers import webpage
from localhyde.documents.readers.decoding import decode
from localhyde.documents.readers.outline import sections_at


def read(source: Source) -> Iterator[Part]:
    with ZipFile(source.stream) as book:
        names = set(book.namelist())
        encrypted = book.read("META-INF/encryption.xml") if "META-INF/encryption.xml" in names else b""
        container = fromstring(book.read("META-INF/container.xml"))
        package_path = container.findall(".//{*}rootfile")[0].attrib["full-path"]
        package = fromstring(book.read(package_path))
        links = {item.get("id"): item.get("href", "") for item in package.iterfind(".//{*}item")}
        for number, entry in enumerate(package.iterfind(".//{*}itemref"), 1):
            link = links.get(entry.get("idref"), "")
            path = posixpath.normpath(posixpath.join(posixpath.dirname(package_path), unquote(link)))
            if path not in names:
                yield Gap(f"section {number}: missing from the book")
            elif link.encode() in encrypted:
                raise UnreadableError("protected by DRM")
            else:
                yield from sections_at(f"section {number}", webpage.paragraphs(decode(book.read(path))))
