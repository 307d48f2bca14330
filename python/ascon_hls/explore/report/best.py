"""Picks the fastest point under a designer's constraints, once for each group of comparable figures."""

from __future__ import annotations

import math
import os
import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ascon_hls.explore.report.study import SUSTAINED_BYTES, Entry, Group, Study
from ascon_hls.explore.report.tables import number
from ascon_hls.explore.sweep.results import LONG, MIX, Load, Operation, Size


@dataclass(frozen=True)
class Question:
    max_luts: int | None = None
    message_bytes: Size = SUSTAINED_BYTES
    order: int = 0
    operation: Operation = "aead"
    single: bool = False
    max_area: tuple[float, str] | None = None  # With its unit.

    def budget(self, group: Group) -> float | None:
        """In the group's unit, or None if every budget that was given is in another."""
        if self.max_area and self.max_area[1].lower().removesuffix("s") == group.area_unit.lower().removesuffix("s"):
            return self.max_area[0]
        if self.max_luts and group.entries[0].luts:
            return self.max_luts
        return None if self.max_area or self.max_luts else math.inf

    def load(self, entry: Entry) -> Load | None:
        if self.message_bytes == LONG:
            return entry.point.load(self.operation, LONG)
        return entry.point.load(self.operation, self.message_bytes, batch=not self.single)

    def __str__(self) -> str:
        if isinstance(self.message_bytes, int):
            work = f"{'single' if self.single else 'batches of'} {self.message_bytes:,}-byte messages"
        else:
            work = "one long message" if self.message_bytes == LONG else "a mix of packet sizes"
        budgets = [f"{self.max_luts:,} LUTs"] if self.max_luts else []
        budgets += ["{:,g} {}".format(*self.max_area)] if self.max_area else []
        budget = f" within {' or '.join(budgets)}" if budgets else ""
        masked = f", masked to order {self.order} or higher" if self.order else ""
        return f"Fastest {'AEAD' if self.operation == 'aead' else 'hash'}{budget} for {work}{masked}"


@dataclass(frozen=True)
class Answer:
    group: Group
    entry: Entry | None
    facts: list[str]
    commands: list[str]

    @property
    def heading(self) -> str:
        return f"{self.group.title} ({self.group.tool}): {self.entry.name if self.entry else 'no point qualifies'}"


@dataclass(frozen=True)
class Choice:
    question: Question
    by_group: list[Answer]

    @property
    def answers(self) -> list[Entry]:
        return [answer.entry for answer in self.by_group if answer.entry]

    def describe(self) -> str:
        lines = [str(self.question)]
        for answer in self.by_group:
            lines += ["", answer.heading, *(f"  {fact}" for fact in answer.facts)]
            lines += [f"  $ {command}" for command in answer.commands]
        return "\n".join(lines if self.by_group else [*lines, "No point has been measured with its timing met."])


def choose(study: Study, question: Question) -> Choice:
    size, sizes = question.message_bytes, study.sizes()
    if isinstance(size, int) and sizes and size not in sizes:
        raise ValueError(
            f"messages of {size} bytes were not measured; choose from {', '.join(map(str, sizes))}, long and mix, "
            f"or sweep again with message_bytes = [{size}] in the space file"
        )
    if size == MIX and question.single:
        raise ValueError("the mix of packet sizes is a batch, so it does not go with --single")
    return Choice(question, [_answer(group, question) for group in study.groups])


def best_point(folder: str | os.PathLike[str], **question: Any) -> Choice:
    """Answer a `Question`, given by its fields, from a sweep's folder."""
    return choose(Study.read([Path(folder)]), Question(**question))


def _answer(group: Group, question: Question) -> Answer:
    ours = (entry for entry in group.entries if not entry.is_own)
    able = [(entry, load) for entry in ours if (load := question.load(entry)) and _protects(entry, question)]
    if (budget := question.budget(group)) is None:
        return Answer(
            group, None, [f"Area here is in {group.area_unit}; give a budget in that unit with --max-area."], []
        )
    fitting = [(entry, load) for entry, load in able if entry.area <= budget]
    if not able:
        return Answer(group, None, ["No point here has that operation and masking order."], [])
    if not fitting:
        smallest = min((entry for entry, _ in able), key=lambda entry: entry.area)
        return Answer(
            group, None, [f"The smallest that would is {smallest.name}: {number(smallest.area)} {group.area_unit}."], []
        )

    ranked = sorted(fitting, key=lambda pair: (-pair[0].rate(pair[1]), pair[0].area))
    entry, load = ranked[0]
    facts = [_figures(group, entry, load)]
    among = f"among {len(ranked)} qualifying of {len(group.entries)} points"
    if group.clocked:
        facts.append(f"Ranked by Mbit/s {among}: counted clocks at that clock.")
    else:
        facts.append(f"Ranked by bit/clock {among}. The clock was ignored: nothing was routed for this part.")
    if group.target.caveat:
        facts.append(group.target.caveat)
    if question.order:
        facts += _caveats(entry)
        throughout = next((pair for pair in ranked if not pair[0].config.leveled), None)
        if entry.config.leveled and throughout:
            name = throughout[0].name + " (experimental)" * throughout[0].config.guards
            facts.append(f"The fastest that is masked throughout is {name}: {_figures(group, *throughout)}")
    return Answer(group, entry, facts, list(map(shlex.join, group.target.commands(entry.point.task, entry.made))))


def _protects(entry: Entry, question: Question) -> bool:
    leaks = entry.point.leakage is not None and not entry.point.leakage.passed
    return not question.order or (entry.config.order >= question.order and not leaks)


def _figures(group: Group, entry: Entry, load: Load) -> str:
    clock = f" at {entry.made.mhz:.1f} MHz" if group.clocked else ""
    blocks = f" and {entry.made.brams:g} block RAMs" if entry.made.brams else ""
    area = f"{number(entry.area)} {group.area_unit}{blocks}"
    text = f"{area}, {number(entry.rate(load))} {group.unit} of {load.variant}{clock}"
    alone = entry.point.load(load.operation, LONG if load.size == MIX else load.size)
    if load.messages > 1 and alone:
        text += f" in batches, {number(entry.rate(alone))} for one {'long ' * (load.size == MIX)}message at a time"
    return text + "."


def _caveats(entry: Entry) -> list[str]:
    verdict = entry.point.leakage
    caveats = [f"Leakage check: {verdict or 'not run in this sweep'}."]
    if entry.config.leveled:
        caveats.append("It is leveled: the key and the tag check are masked, and the message blocks are not.")
    if entry.config.guards:
        caveats.append("Guards are experimental: the evidence for them is statistical.")
    return caveats
