"""What a space file may hold, as pydantic models."""

from __future__ import annotations

import difflib
import reprlib
import unicodedata
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated, Any, TypeVar, get_args

import pydantic
from pydantic import AfterValidator, BeforeValidator, Field, PlainValidator, StringConstraints

from ascon_hls import config as configs
from ascon_hls import targets
from ascon_hls.leakage import EFFORTS
from ascon_hls.spec.parameters import SPECS
from ascon_hls.targets.amd import boards
from ascon_hls.targets.amd.workspace import RTL_SOURCES
from ascon_hls.targets.records import Backend
from ascon_hls.toolchain.toml import read_toml

VERSION = 1
MAX_FILE_BYTES = 1 << 18
MAX_SIZES = 16
MAX_SECONDS = 1_000_000


def _among(text: object, choices: Iterable[str], kind: str) -> str:
    names = list(choices)
    wanted = unicodedata.normalize("NFKC", str(text)).strip().lower().replace("-", "_")
    if wanted in names:
        return wanted
    nearest = difflib.get_close_matches(wanted, names, n=1, cutoff=0)[0]
    raise ValueError(f"unknown {kind} {text!r}; did you mean {nearest}? (Choose from {', '.join(names)}.)")


def _one_of(choices: Iterable[str], kind: str) -> PlainValidator:
    return PlainValidator(lambda value: _among(value, choices, kind))


def _read_by(read: Callable[[str], object]) -> PlainValidator:
    return PlainValidator(lambda value: read(str(value).strip()))


def _effort(value: object) -> str | None:
    effort = _among(value, (*EFFORTS, "true", "false"), "effort")
    return {"true": "standard", "false": None}.get(effort, effort)


def _listed(value: object) -> object:
    return value if isinstance(value, list) else [value]


_T = TypeVar("_T")
#: One value, or a list of them.
Many = Annotated[
    list[_T], Field(min_length=1), BeforeValidator(_listed), AfterValidator(lambda values: list(dict.fromkeys(values)))
]
# As text, "2" and 2.0 are the number 2, and true is no number.
_AS_TEXT = BeforeValidator(lambda value: str(value).strip())
Whole = Annotated[int, Field(ge=0, le=1 << 16), _AS_TEXT]
Megahertz = Annotated[float, Field(ge=1, le=1000), _AS_TEXT]
Flag = Annotated[bool, _AS_TEXT]
Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class _Table(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(extra="forbid", allow_inf_nan=False)

    @pydantic.model_validator(mode="before")
    @classmethod
    def _with_keys_as_spelled_here(cls, table: object) -> dict[str, object]:
        if not isinstance(table, dict):
            raise ValueError("expected a table, which starts with a line such as [[grid]]")
        spelled: dict[str, object] = {}
        for name, value in table.items():
            if (key := _among(name, cls.model_fields, "key")) in spelled:
                raise ValueError(f"{key} is given twice")
            spelled[key] = value
        return spelled

    def given(self) -> dict[str, Any]:
        return {key: getattr(self, key) for key in type(self).model_fields if key in self.model_fields_set}


def _table(name: str, types: dict[str, Any]) -> Any:
    """A table whose keys come from another table of this package."""
    fields: dict[str, Any] = {key: (kind, None) for key, kind in types.items()}
    return pydantic.create_model(name, __base__=_Table, **fields)


_Files = _table("Files", dict.fromkeys(targets.file_options(), Many[Text]))
_Parameters = _table(
    "Parameters",
    {
        name: Many[Whole if type(spec.default) is int else Annotated[Any, PlainValidator(spec.read)]]  # type: ignore[misc]
        for name, spec in SPECS.items()
    },
)


class Measuring(_Files):  # type: ignore[misc, valid-type]
    """The keys that our cores and a user's own have in common."""

    target: Many[Annotated[str, _one_of(targets.selectable(), "target")]] = Field(default_factory=list)
    route: Flag = False
    time_limit: Annotated[float, Field(ge=0.001, le=MAX_SECONDS), _AS_TEXT] | None = None


class Grid(Measuring, _Parameters):  # type: ignore[misc, valid-type]
    config: Many[Annotated[Any, _read_by(configs.parse)]] | None = None
    message_bytes: Annotated[Many[Annotated[Whole, Field(ge=1)]], Field(max_length=MAX_SIZES)] | None = None
    leakage: Annotated[str | None, PlainValidator(_effort)] = None
    backend: Annotated[str, _one_of(get_args(Backend), "back end")] = "open"
    rtl: Many[Annotated[str, _one_of(RTL_SOURCES, "RTL source")]] | None = None
    part: Many[Annotated[str, _read_by(boards.part)]] | None = None
    board: Many[Annotated[Any, _read_by(boards.board)]] | None = None
    board_files: Text | None = None
    mhz: Many[Megahertz] | None = None
    search: Many[Megahertz] | None = None
    allow_leakage: Flag = False


class Core(Measuring):
    """A user's own core."""

    verilog: Text
    top: Text
    name: Annotated[Text, Field(max_length=60)] | None = None
    clock: Text | None = None
    mfs: Flag = True
    clocks_per_block: Annotated[float, Field(ge=0.01, le=1e6), _AS_TEXT]
    block_bytes: Annotated[Whole, Field(ge=1)] = 16
    order: Annotated[Whole, Field(le=configs.MAX_ORDER)] = 0


class SpaceFile(Grid):
    """Keys at the top of the file hold for every table that takes them and does not set them."""

    version: Whole = VERSION
    grid: Annotated[list[Grid], Field(min_length=1), BeforeValidator(_listed)] = Field(default_factory=list)
    core: Annotated[list[Core], BeforeValidator(_listed)] = Field(default_factory=list)

    @pydantic.field_validator("version")
    @classmethod
    def _is_known(cls, version: int) -> int:
        if version != VERSION:
            raise ValueError(f"it has version {version}, and this release reads version {VERSION}")
        return version


def read(path: Path) -> SpaceFile:
    """A mistake is a ValueError that names its table and key."""
    try:
        file: SpaceFile = SpaceFile.model_validate(read_toml(path, MAX_FILE_BYTES))
    except pydantic.ValidationError as refusal:
        raise ValueError(_explained(max(refusal.errors(), key=lambda error: error["loc"] == ("version",)))) from None
    return file


def _explained(error: Any) -> str:
    place = list(error["loc"])
    if len(place) > 1 and place[0] in ("grid", "core"):
        place[:2] = [f"{place[0]} {place[1] + 1}"]
    if error["type"] == "value_error":
        reason = str(error["ctx"]["error"])
    elif error["type"] in ("missing", "too_short", "too_long"):
        reason = error["msg"].replace(" after validation", "")
    else:
        reason = f"{error['msg']}, not {reprlib.repr(error['input'])}"
    return ": ".join([*(part for part in place if isinstance(part, str)), reason])
