"""What one creature knows of another, and what hides one from another. Each scale runs from least to most."""

from typing import Literal, get_args

Awareness = Literal["unaware", "suspects", "direction", "located", "seen"]
Cover = Literal["none", "partial", "normal", "superior", "total"]
Concealment = Literal["none", "partial", "total"]

AWARENESS: dict[Awareness, int] = {word: rank for rank, word in enumerate(get_args(Awareness))}
COVER: dict[Cover, int] = {word: rank for rank, word in enumerate(get_args(Cover))}
CONCEALMENT: dict[Concealment, int] = {word: rank for rank, word in enumerate(get_args(Concealment))}
