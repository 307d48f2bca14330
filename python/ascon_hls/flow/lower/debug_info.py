"""Reads source lines and the names of struct members from the IR's debug information."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple


class Member(NamedTuple):
    """An integer, a bool or an enum inside a variable. Offset and width are in bits."""

    name: str
    offset: int
    width: int


class DebugInfo:
    def __init__(self, text: str) -> None:
        self._nodes = dict(re.findall(r"^(!\d+) = (.*)$", text, re.M))

    def _node(self, reference: str) -> dict[str, str]:
        fields = re.findall(r'(\w+): ("[^"]*"|[^,)]+)', self._nodes.get(reference, ""))
        return {key: value.strip('"') for key, value in fields}

    def _list(self, reference: str) -> list[str]:
        return re.findall(r"!\d+", self._nodes.get(reference, ""))

    def source_line(self, reference: str) -> str:
        """FILE:LINE of an instruction, a function or a variable."""
        node = self._node(self._node(reference).get("var", reference))
        file = node.get("file") or self._node(node.get("scope", "")).get("file", "")
        return f"{self._node(file).get('filename', '?')}:{node.get('line', '?')}"

    def variable(self, reference: str) -> tuple[str, str]:
        """The name and the type of a global or static variable."""
        node = self._node(self._node(reference)["var"])
        return node["name"], node["type"]

    def referenced_types(self, function: str) -> list[str]:
        """The type that each of a function's parameters refers to."""
        signature = self._node(self._node(function)["type"])
        return [self._node(parameter).get("baseType", "") for parameter in self._list(signature["types"])]

    def _size(self, reference: str) -> int:
        node = self._node(reference)
        return int(node["size"]) if "size" in node else self._size(node["baseType"]) if "baseType" in node else 0

    def members(self, reference: str, name: str, offset: int = 0) -> Iterator[Member]:
        """The scalars in a type, named by their path. A pointer or a union has width 0."""
        node = self._node(reference)
        tag = node.get("tag", "").removeprefix("DW_TAG_")
        if tag in ("structure_type", "class_type"):
            for child in map(self._node, self._list(node.get("elements", ""))):
                flags, at = child.get("flags", ""), offset + int(child.get("offset", 0))
                path = "_".join(filter(None, [name, child.get("name")]))
                if "DIFlagBitField" in flags:
                    yield Member(path, at, int(child["size"]))
                elif child.get("tag") in ("DW_TAG_member", "DW_TAG_inheritance") and "StaticMember" not in flags:
                    yield from self.members(child["baseType"], path, at)
        elif tag == "array_type":
            ranges = [range(int(self._node(bound).get("count", 0))) for bound in self._list(node["elements"])]
            stride = self._size(node["baseType"])
            for position, indices in enumerate(itertools.product(*ranges)):
                path = "_".join([name, *map(str, indices)])
                yield from self.members(node["baseType"], path, offset + position * stride)
        elif tag in ("typedef", "const_type", "volatile_type"):
            yield from self.members(node["baseType"], name, offset)
        elif "encoding" in node or tag == "enumeration_type":
            yield Member(name, offset, 1 if node.get("encoding") == "DW_ATE_boolean" else int(node["size"]))
        else:
            yield Member(name, offset, 0)
