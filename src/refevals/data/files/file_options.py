"""What the user can say about how a file is to be read."""

from dataclasses import dataclass
from typing import Literal

TsvStyle = Literal["plain", "quoted"]


@dataclass(frozen=True, kw_only=True)
class FileOptions:
    """Each key is a column's name, or a dotted path that starts with one."""

    output_key: str | None = None
    reference_keys: tuple[str, ...] = ()
    input_key: str | None = None
    choices_key: str | None = None
    id_key: str | None = None
    attribute_keys: tuple[str, ...] = ()
    """These must be there. Each becomes an attribute under exactly this name."""
    label_key: str | None = None
    """The attribute that holds verdicts, and so must not be taken for the references."""
    sheet: str | None = None
    tsv: TsvStyle | None = None
    reference_separator: str | None = None
    plain_cells: bool = False
    """Whether a cell that holds JSON stays text."""
    kaldi: bool = False

    @property
    def other_keys(self) -> list[str]:
        """The keys given for anything but the outputs and the references."""
        return list(
            filter(None, [self.input_key, self.choices_key, self.id_key, *self.attribute_keys])
        )
