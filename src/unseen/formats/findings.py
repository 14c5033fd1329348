"""What an import tells its user, so that nothing is misread in silence."""

from typing import Literal

from msgspec import Struct

FindingKind = Literal["read", "derived", "guessed", "unused"]


class Finding(Struct, frozen=True):
    """One line of an import's report: something that it read, worked out, had to guess or could not use."""

    kind: FindingKind
    text: str
