"""Figures drawn in the book's style, leaving matplotlib's settings as the caller had them."""

import logging
import warnings
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from io import BytesIO

import matplotlib.pyplot as plt
from matplotlib import font_manager
from PIL import Image

from manyvars.documents import fonts
from manyvars.documents.blocks import Figure
from manyvars.errors import UserError
from manyvars.plots import style

_PRINT_DPI = 300
_SCREEN_DPI = 100


@dataclass(frozen=True)
class Picture:
    """A drawn figure, as two PNG files."""

    for_print: bytes
    for_screen: bytes
    width: int  # in pixels, on a screen


class Artist:
    """Draws each figure once, with fonts that have the letters of `text`."""

    def __init__(self, text: str = "") -> None:
        self._text = text
        self._drawn: dict[Figure, Picture] = {}

    @cached_property
    def lacking(self) -> str:
        """The letters that no installed font has."""
        with self._styled() as lacking:
            return lacking

    def picture(self, figure: Figure) -> Picture:
        self.draw([figure])
        return self._drawn[figure]

    def draw(self, figures: Iterable[Figure]) -> None:
        """Draw those that are new. A second thread compresses each while the next is drawn."""
        if new := [figure for figure in figures if figure not in self._drawn]:
            with self._styled(), ThreadPoolExecutor(1) as pool:
                self._drawn.update(zip(new, pool.map(_encoded, map(_drawn, new)), strict=True))

    @contextmanager
    def _styled(self) -> Iterator[str]:
        plt.close(plt.figure())  # a backend sets defaults as it loads, and those must stay
        log = logging.getLogger(font_manager.__name__)
        level = log.level
        with plt.rc_context(), plt.ioff(), warnings.catch_warnings():
            plt.style.use(["default", style.settings(), {"text.parse_math": False}])
            warnings.filterwarnings("ignore", r"Glyph \d+ .* missing from font")  # see `lacking`
            log.setLevel(logging.ERROR)  # a borrowed font of any weight will do
            try:
                yield fonts.cover(self._text)
            finally:
                log.setLevel(level)


def _drawn(figure: Figure) -> Image.Image:
    before = set(plt.get_fignums())
    try:
        if before:  # or `draw` might draw on the user's own open figure
            plt.figure()
        figure.draw()
        if not (set(plt.get_fignums()) - before and plt.gcf().axes):
            raise UserError(f"The function for the figure '{figure.name}' drew nothing.")
        drawing = plt.gcf()
        drawing.set_dpi(_PRINT_DPI)
        return style.pixels(drawing).convert("RGB")
    finally:
        for number in set(plt.get_fignums()) - before:
            plt.close(number)


def _encoded(image: Image.Image) -> Picture:
    image.save(full := BytesIO(), "png", dpi=(_PRINT_DPI, _PRINT_DPI), compress_level=3)
    width = round(image.width * _SCREEN_DPI / _PRINT_DPI)
    return Picture(full.getvalue(), style.compact(image.reduce(2)), width)
