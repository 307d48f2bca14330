"""The processors' figures as tables."""

from __future__ import annotations

from collections.abc import Iterator

from ascon_hls.explore.report.tables import Cell, Table

from benchmarks.subjects.processors.rows import (
    AEAD,
    LOADED_JOB,
    MEASURED,
    SIZES,
    THEIRS,
    Row,
    Unit,
    find,
    units_of,
)


def _record(rows: list[Row], backend: str, algorithm: str, unit: Unit) -> dict[str, Cell]:
    sized = [find(rows, backend, algorithm, size) for size in SIZES]
    return {
        "Code": f"BearSSL, like {backend}" if algorithm.startswith("AES") else backend,
        "Algorithm": algorithm,
        "Unit": unit,
        **{f"{row.bytes:,} B": row.count(unit) for row in sized},
        "To decrypt 128 B": find(rows, backend, algorithm).decrypt_count(unit),
        "Flash": sized[0].flash_bytes,
        "RAM": max(row.ram_bytes for row in sized),
        "LUTs": sized[0].luts,
    }


def _records(rows: list[Row]) -> Iterator[dict[str, Cell]]:
    for backend in MEASURED:
        for unit in units_of(backend):
            algorithms = dict.fromkeys(row.algorithm for row in rows if row.backend == backend)
            yield from (_record(rows, backend, algorithm, unit) for algorithm in algorithms)
            for theirs in THEIRS:
                if (theirs.backend, theirs.unit) == (backend, unit):
                    cells = {"Unit": unit, f"{theirs.size:,} B": theirs.figure, "LUTs": theirs.luts}
                    yield {"Code": theirs.whose, "Algorithm": theirs.algorithm, **cells}


def _source(rows: list[Row]) -> str:
    used = "; ".join(dict.fromkeys(tool for row in rows for tool in row.tools.split("; ")))
    return (
        f"{used}. One whole call, on an ATmega2560, a Cortex-M3 or a CV32E40X. Others' figures follow our back end of "
        "the same kind. docs/use/firmware.md has the method."
    )


def full_table(rows: list[Row]) -> Table:
    return Table.of("processors", _records(rows), _source(rows))


def short_table(rows: list[Row]) -> Table:
    """Ascon-AEAD128 on 128 bytes, and what it is compared with. The plot has more."""
    shown = ("Code", "Algorithm", "Unit", "128 B", "1,536 B", "Flash", "RAM", "LUTs")
    records = (
        {column: record.get(column) for column in shown}
        for record in _records(rows)
        if record["Algorithm"] in (AEAD, LOADED_JOB)
        or (record["Algorithm"], record["Unit"]) == ("AES-128-GCM, tables", "cycles")
        or (record["Algorithm"], record["Unit"]) == ("Ascon-128a", "cycles")
    )
    return Table.of("processors", records, _source(rows))
