"""The book's one figure style."""

import io
import sys
from functools import cache
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib import font_manager
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from PIL import Image

FONTS = Path(__file__).parent / "fonts"
FONT = "Source Sans 3"

# Hues after Okabe and Ito, which readers with colour blindness can tell apart.
BLUE, ORANGE, GREEN, PURPLE, SKY, GOLD = PALETTE = [
    "#0f6aa6",
    "#d55e00",
    "#009e73",
    "#b8639a",
    "#56b4e9",
    "#e6a700",
]
INK, GREY, PALE = "#22303c", "#7b8794", "#e4e8ec"
COLOURS = [*PALETTE, INK, GREY]
MARKERS = "os^DvP*X"
DIVERGING = LinearSegmentedColormap.from_list("diverging", ["#b34700", "#ffffff", "#0b5a8f"])
SEQUENTIAL = LinearSegmentedColormap.from_list("sequential", ["#f4f8fb", SKY, "#0a3f63"])
WIDTH = 7.0  # inches: a figure this wide fills the column of text


def use_style() -> None:
    """Draw every later matplotlib or seaborn figure in the book's style."""
    plt.style.use(settings())
    _show_compactly()


@cache
def settings() -> dict[str, Any]:
    """The style, as matplotlib's settings. Its fonts become known to matplotlib."""
    for file in FONTS.glob("*.ttf"):
        font_manager.fontManager.addfont(file)
    return {
        "figure.figsize": (WIDTH, 3.8),
        "figure.dpi": 150,
        "figure.constrained_layout.use": True,
        "font.family": [FONT, "DejaVu Sans"],
        "font.size": 11.5,
        "text.color": INK,
        "axes.prop_cycle": plt.cycler(color=COLOURS),
        "axes.edgecolor": GREY,
        "axes.labelcolor": INK,
        "axes.linewidth": 0.7,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.axisbelow": True,
        "axes.titlelocation": "left",
        "axes.titlesize": 12,
        "axes.titleweight": "bold",
        "grid.color": PALE,
        "xtick.color": GREY,
        "ytick.color": GREY,
        "xtick.labelcolor": INK,
        "ytick.labelcolor": INK,
        "xtick.labelsize": 10.5,
        "ytick.labelsize": 10.5,
        "legend.frameon": False,
        "legend.fontsize": 10.5,
        "lines.linewidth": 1.8,
        "lines.markersize": 5,
        "scatter.edgecolors": "none",
    }


def _show_compactly() -> None:
    """In a notebook, draw each figure once and keep it as a sharp, small, 256-colour PNG."""
    shell = "IPython" in sys.modules and sys.modules["IPython"].get_ipython()
    if shell and "inline" in plt.get_backend():
        plt.switch_backend(plt.get_backend())  # on loading, it would replace our formatter
        plt.uninstall_repl_displayhook()  # it would draw each figure once more, unseen
        shell.display_formatter.formatters["image/png"].for_type(Figure, _png)


def _png(figure: Figure) -> tuple[bytes, dict[str, int]]:
    return compact(pixels(figure)), {"width": round(100 * figure.get_figwidth())}


def pixels(figure: Figure) -> Image.Image:
    """Lay a figure out and draw it, once."""
    # Around axes of a fixed shape, the plain constrained layout can push titles off the figure.
    fixed = any(ax.get_aspect() != "auto" and ax.get_adjustable() == "box" for ax in figure.axes)
    if fixed and figure.get_constrained_layout():
        figure.set_layout_engine("compressed")
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    return Image.fromarray(np.asarray(canvas.buffer_rgba()))


def compact(picture: Image.Image) -> bytes:
    """A picture as a PNG of 256 colours, which is about a third of the size."""
    # White gets a palette entry of its own, or it would be averaged with the palest tints.
    colours = np.asarray(picture.convert("RGBA")).view(np.uint32)[..., 0]
    paper = Image.fromarray(colours == 0xFFFFFFFF)
    inked = picture.convert("RGB")
    inked.paste("black", mask=paper)
    small = inked.quantize(255, Image.Quantize.FASTOCTREE)
    small.putpalette(bytes(small.getpalette() or []).ljust(3 * 256, b"\xff"))
    small.paste(255, mask=paper)
    small.save(file := io.BytesIO(), "png")
    return file.getvalue()
