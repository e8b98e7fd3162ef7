"""What the reports of discriminant, knn, manova and cancor share."""

from manyvars.analyses.spec import Settings


def named_columns(settings: Settings) -> dict:
    """Take only numbers by default, but let named categories through, to be coded or refused."""
    return {"kind": "mixed"} if settings["columns"] else {}
