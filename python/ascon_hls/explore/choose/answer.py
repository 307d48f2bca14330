"""Ranks the cores, and words the answer."""

from __future__ import annotations

import dataclasses
import shlex
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from ascon_hls.explore.choose.candidates import Candidate, Json
from ascon_hls.explore.choose.wishes import COPROCESSOR, WEAKER_MASKING, Trial, Wishes
from ascon_hls.targets import TARGETS

FORMAT_VERSION = 1
_RUNNERS_UP = 3
_FIGURES = ("area", "area_unit", "luts", "flip_flops", "brams", "levels")


@dataclass(frozen=True)
class Answer:
    wishes: Wishes
    fitting: list[Trial]  # The smallest first.
    nearest: list[Trial]  # If none fits: for each wish that stands in the way, the core that comes closest.
    known: Sequence[Candidate]

    def as_json(self) -> Json:
        best = self.fitting[0] if self.fitting else None
        return {
            "version": FORMAT_VERSION,
            "config": best and best.core.name,
            "wishes": dataclasses.asdict(self.wishes),
            "answer": best and self._facts(best),
            "runners_up": [self._facts(trial) for trial in self.fitting[1 : 1 + _RUNNERS_UP]],
            "relax": [
                {"config": trial.core.name, "wishes": {miss.option: miss.remedy for miss in trial.misses}}
                for trial in self.nearest
            ],
        }

    def _facts(self, trial: Trial) -> Json:
        core = trial.core
        return {
            "config": core.name,
            "front": core.config.front,
            **{key: core.made.get(key) for key in _FIGURES},
            "mhz": trial.mhz,
            "mbit_per_s": trial.mbit_per_s and round(trial.mbit_per_s, 3),
            "packets_per_s": trial.packets_per_s and round(trial.packets_per_s, 1),
            "sources": self._sources(trial),
            "cautions": list(_cautions(trial)),
            "command": _command(trial),
        }

    def _sources(self, trial: Trial) -> dict[str, str]:
        core, made = trial.core, trial.core.made
        found = {"area": f"{made['tool']}, for {made['part']}, in {core.file}"}
        if speed := trial.speed:
            found["clocks"] = f"{core.point.get('simulator')}, {speed.variant}, {speed.basis}"
        if routed := made.get("mhz"):
            found["clock"] = f"it reached {routed:.0f} MHz ({made['stage']})"
        else:
            found["clock"] = (
                f"{trial.mhz:g} MHz is {'yours' if self.wishes.mhz else 'assumed'}; nothing was routed here"
            )
            for other in self.known:
                if other.name == core.name and other.made.get("mhz") and other.made.get("luts"):
                    found["clock"] += f". It reached {other.made['mhz']:.0f} MHz on {other.made['part']}"
                    break
        return found

    def describe(self) -> str:
        if not self.fitting:
            lines = ["No measured core fits. These would:"]
            for trial in self.nearest:
                lines.append(f"  With {' and '.join(miss.remedy for miss in trial.misses)}: {_summary(trial)}")
            return "\n".join(lines)
        best, *others = self.fitting
        which = f"The smallest of {len(self.fitting)} cores that fit" if others else "The one core that fits"
        lines = [f"{which}, for {self.wishes.work}:", f"  {_summary(best)}"]
        lines += [f"  {caution}" for caution in _cautions(best)]
        lines += ["", "Build it with:", f"  {_command(best)}"]
        if others:
            lines += ["", "Runners-up:", *(f"  {_summary(trial)}" for trial in others[:_RUNNERS_UP])]
        lines += ["", f"Sources for {best.core.name}:"]
        lines += [f"  {figure.capitalize()}: {source}." for figure, source in self._sources(best).items()]
        for trial in others[:_RUNNERS_UP]:
            ours, theirs = self._sources(best), self._sources(trial)
            if differing := [
                theirs[key] for key in ("area", "clocks") if key in theirs and theirs[key] != ours.get(key)
            ]:
                lines.append(f"  For {trial.core.name}: {'; '.join(differing)}.")
        return "\n".join(lines)


def choose(known: Sequence[Candidate], wishes: Wishes, target: str | None = None, part: str | None = None) -> Answer:
    """Areas of different targets or parts are never ranked against each other."""
    trials = [Trial(core, wishes) for core in _comparable(known, target or ("asic" if wishes.max_kge else None), part)]
    trials.sort(key=lambda trial: (trial.core.made["area"], -(trial.mbit_per_s or 0)))
    fitting = _first_of_each(trial for trial in trials if not trial.misses)
    return Answer(wishes, fitting, [] if fitting else _nearest(trials), known)


def _comparable(known: Sequence[Candidate], target: str | None, part: str | None) -> list[Candidate]:
    cores = [core for core in known if not part or core.made["part"].lower().startswith(part.lower())]
    present = [name for name in TARGETS if any(core.made["target"] == name for core in cores)]
    cores = [core for core in cores if present and core.made["target"] == (target or present[0])]
    if not cores:
        measured = sorted({f"{core.made['target']} ({core.made['part']})" for core in known})
        there_are = f"there are some for {', '.join(measured)}" if measured else "no point has both area and clocks"
        raise ValueError(f"there are no results{f' for {part or target}' if part or target else ''}; {there_are}")
    if len(parts := sorted({core.made["part"] for core in cores})) > 1:
        raise ValueError(f"the results are for several parts; name one with --part: {', '.join(parts)}")
    return cores


def _first_of_each(trials: Iterable[Trial]) -> list[Trial]:
    first: dict[str, Trial] = {}
    for trial in trials:
        first.setdefault(trial.core.name, trial)
    return list(first.values())


def _nearest(trials: Sequence[Trial]) -> list[Trial]:
    fewest = min(len(trial.misses) for trial in trials)
    closest: dict[tuple[str, ...], Trial] = {}
    for trial in sorted(trials, key=lambda trial: max(miss.factor for miss in trial.misses)):
        if len(trial.misses) == fewest:
            closest.setdefault(tuple(miss.option for miss in trial.misses), trial)
    return list(closest.values())


def _summary(trial: Trial) -> str:
    made = trial.core.made
    units = {"area": made["area_unit"], "flip_flops": "flip-flops", "brams": "block RAMs", "levels": "levels"}
    figures = ", ".join(f"{made[key]:,g} {unit}" for key, unit in units.items() if made.get(key))
    if trial.mbit_per_s and trial.packets_per_s:
        rate = f"{trial.mbit_per_s:,.{0 if trial.mbit_per_s >= 100 else 1}f} Mbit/s"
        figures += f"; {rate}, {trial.packets_per_s:,.0f} packets/s at {trial.mhz:.4g} MHz"
    return f"{trial.core.name} ({trial.core.config.front}): {figures}"


def _cautions(trial: Trial) -> Iterator[str]:
    config, verdict = trial.core.config, trial.core.verdict
    if trial.speed is None:
        yield f"Its rate was not measured for {trial.wishes.variant} on {trial.wishes.work}."
    if config.front == COPROCESSOR:
        yield "Its area leaves out the processor, and its rate is that of the C library on it."
    if config.shares > 1:
        if verdict is None:
            yield f"Its leakage check is not in these results. Run: ascon-hls leakage --config {trial.core.name}"
        else:
            yield f"Leakage check: {'passed' if verdict['passed'] else 'FAILED'} {verdict.get('method') or ''}".strip()
        yield from (text for kind, text in WEAKER_MASKING.items() if getattr(config, kind))


def _command(trial: Trial) -> str:
    task, config = trial.core.point["task"], ["--config", trial.core.name]
    if task.get("board"):
        words = ["overlay", *config, "--rtl", task["rtl"], "--board", task["board"], "--freq", f"{trial.mhz:.4g}"]
    elif task.get("part"):
        words = ["ip", *config, "--rtl", task["rtl"], "--part", task["part"]]
    else:
        words = ["rtl", *config, "-o", "rtl"]
    return shlex.join(["ascon-hls", *words])
