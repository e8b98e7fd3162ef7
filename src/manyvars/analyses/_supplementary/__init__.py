"""Columns that colour a map and describe a result, without shaping it.

Each function gives nothing if the table has no supplementary columns.
"""

from manyvars.analyses._supplementary import clusters, dimensions
from manyvars.analyses._supplementary.colouring import maps

__all__ = ["clusters", "dimensions", "maps"]
