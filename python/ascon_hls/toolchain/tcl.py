"""Values as text in Tcl."""

from __future__ import annotations

import re
from collections.abc import Mapping


def tcl_word(value: object) -> str:
    """A value as one Tcl word in which nothing is substituted."""
    text = str(int(value) if isinstance(value, bool) else value)
    return '"' + re.sub(r'[\\"$\[\]{}]', r"\\\g<0>", text) + '"'


def tcl_settings(settings: Mapping[str, object]) -> str:
    """The text of a settings.tcl."""
    return "".join(f"set ::setting({name}) {tcl_word(value)}\n" for name, value in settings.items())
