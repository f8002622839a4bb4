"""OpenDocument, EPUB, notebooks, archives and mail, from files that the tests write."""

import json
import tarfile
from email.message import EmailMessage
from io import BytesIO

import pytest

from tests.documents.test_reading import zipped

NAMESPACES = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{"drawing" if name == "draw" else name}:1.0"'
    for name in ("office", "text", "draw", "presentation")
)


def opendocument(body):
    content = (
        f"<office:document-content {NAMESPACES}><office:body>{body}</office:body></office:document-content>"
    )
    return zipped({"content.xml": content, "META-INF/manifest.xml": "<manifest/>"})


def tarred(name, content):
    file, entry = BytesIO(), tarfile.TarInfo(name)
    entry.size = len(content)
    with tarfile.open(fileobj=file, mode="w:gz") as archive:
        archive.addfile(entry, BytesIO(content))
    return file.getvalue()


def mailbox(*bodies):
    messages = []
    for body in bodies:
        message = EmailMessage()
        message.set_content(f"<p>{body}</p>", "html", cte="base64")
        messages.append(b"From a@example.org Thu Jan  1 00:01:00 1970\n" + message.as_bytes())
    return b"\n".join(messages)


ODT = opendocument(
    """<office:text><text:tracked-changes><text:changed-region><text:deletion><text:p>struck</text:p>
    </text:deletion></text:changed-region></text:tracked-changes>
    <text:h text:outline-level="1">Rent</text:h>
    <text:p>A zep<text:span>pelin</text:span> clause</text:p></office:text>"""
)
SLIDE = "<draw:page><draw:frame><draw:text-box><text:p>{}</text:p></draw:text-box></draw:frame></draw:page>"
EPUB = zipped(
    {
        "META-INF/container.xml": '<container><rootfile full-path="b/book.opf"/></container>',
        "b/book.opf": '<package><item id="x" href="z.html"/><item id="y" href="a%20b.html"/>'
        '<itemref idref="x"/><itemref idref="y"/></package>',
        "b/z.html": "<p>Opening</p>",
        "b/a b.html": "<p>A zeppelin</p><del>struck</del>",
    }
)
FILES = {
    "a.odt": (ODT, "Rent"),
    "a.odp": (
        opendocument(
            f"<office:presentation>{SLIDE.format('One')}{SLIDE.format('zeppelin')}</office:presentation>"
        ),
        "slide 2",
    ),
    "a.epub": (EPUB, "2"),
    "a.ipynb": (json.dumps({"cells": [{"source": "one"}, {"source": ["a ", "zeppelin"]}]}), "cell 2"),
    "a.tar.gz": (tarred("docs/b.txt", b"one\nzeppelin"), "docs/b.txt, line 2"),
    "a.mbox": (mailbox("one", "zeppelin"), "message 2"),
    "a.csv": ("Report\n\nship;kind\nAda;sloop\nBea;zeppelin\n", "row 5"),
    "a.log": ("\x1b]0;job\x07\n\x1b[31mzeppelin\x1b[0m\x1a", "line 2"),
    "📁.PY": ("x = 1\n\ndef zeppelin_count(): ...", "line 3"),
}


@pytest.mark.parametrize("name", FILES)
def test_a_word_is_found_at_a_place_that_a_person_can_go_to(indexed, name):
    content, place = FILES[name]
    index = indexed({name: content})
    [hit] = index.search("zeppelin", "keyword").hits

    assert hit.path.name == name
    assert place in hit.location
    assert not index.search("struck", "keyword").hits
    assert not index.coverage().unsearched


@pytest.mark.parametrize("ending", ["pdf", "docx", "pptx", "xlsx", "odt", "epub", "zip", "ipynb", "gz"])
def test_a_damaged_file_is_named_and_the_rest_is_indexed(indexed, ending):
    index = indexed({f"bad.{ending}": ODT[:150], "memo.txt": "zeppelin"})
    results = index.search("zeppelin", "keyword")

    assert len(results.hits) == 1
    assert [
        (entry.path.endswith(f"bad.{ending}"), "damaged" in entry.reason) for entry in results.unsearched
    ] == [(True, True)]
