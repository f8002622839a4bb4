"""Images, through OCR."""

from collections.abc import Iterator

from localhyde.documents.model import Block
from localhyde.documents.parts import Gap, Part, Source, UnreadableError
from localhyde.documents.readers import ocr

_SHORTEST_SIDE = 16
"""In pixels. Anything thinner is a rule, a bullet or a spacer."""


def read(source: Source) -> Iterator[Part]:
    ocr.require()
    from PIL import Image, ImageOps

    # Of Pillow's other formats, some are decoded by outside programs through temporary files.
    image = Image.open(source.stream, formats=("PNG", "JPEG", "TIFF", "BMP", "GIF", "WEBP"))
    if min(image.size) < _SHORTEST_SIDE:
        return
    # The frames of a TIFF are the pages of a fax or scan. In other formats they are an animation.
    pages = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
    for index in range(pages):
        page = index + 1 if pages > 1 else None
        image.seek(index)
        image.draft(None, (ocr.LONGEST_SIDE, ocr.LONGEST_SIDE))
        picture = ImageOps.exif_transpose(image).convert("RGBA")
        picture.thumbnail((ocr.LONGEST_SIDE, ocr.LONGEST_SIDE))
        try:
            lines = ocr.recognise(Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture))
            yield Block("\n".join(lines), place=f"page {page}" if page else "image", page=page)
        except UnreadableError as error:
            yield Gap(str(error), page)
