"""What the two QTI packages share: a zip file, a manifest and PNG figures."""

from collections.abc import Iterable
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from exgen.lms.export.package import Pictures, xml
from exgen.render.formats.pdf import as_picture, figure_png

_PNG_SCALE = 2


class Resource(NamedTuple):
    identifier: str
    type: str
    files: tuple[str, ...]
    needs: tuple[str, ...] = ()


class Archive(ZipFile):
    """Entries carry no time, so the same seed gives the same bytes."""

    def add(self, name: str, pieces: Iterable[str | bytes]) -> None:
        """Unless it is there already, since variants share their story's pictures."""
        if name not in self.NameToInfo:
            entry = ZipInfo(name)
            entry.compress_type, entry.external_attr = ZIP_DEFLATED, 0o644 << 16
            with self.open(entry, "w") as file:
                file.writelines(p.encode() if isinstance(p, str) else p for p in pieces)

    def add_manifest(self, tag: str, resources: Iterable[Resource]) -> None:
        self.add("imsmanifest.xml", xml("manifest", tag=tag, resources=resources))


def png_pictures(code: str) -> Pictures:
    def width(png: bytes) -> int:
        return as_picture(png).pixels[0] // _PNG_SCALE

    return Pictures(figure_png, f"figures/{code}-{{}}.png", width=width)
