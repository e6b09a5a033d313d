"""The statements of a Wavefront OBJ file, gathered into arrays."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from .._convert import Array
from .source import Source
from .surface import MISSING
from .text import Table, stacked, tables

# The fewest and the most numbers that are read from each kind of row, in the order of a corner's indices.
_COLUMNS = {"v": (3, 7), "vt": (1, 2), "vn": (3, 3)}
_NOUNS = {"v": "vertex", "vt": "texture coordinate", "vn": "normal"}


class State(NamedTuple):
    """What the `o`, `g`, `usemtl` and `s` statements so far have set."""

    o: bytes = b""
    g: bytes = b""
    usemtl: bytes = b""
    s: bytes = b""


class Elements(NamedTuple):
    """Faces, polylines or point lists: each one's number of corners and state, and (C, 1 to 3) indices from 0."""

    counts: Array
    states: Array
    corners: Array


class Statements:
    """Reads a whole file. `on_library` hears of each `mtllib` at once, so that textures decode meanwhile."""

    def __init__(self, source: Source, on_library: Callable[[bytes], None]) -> None:
        self._source = source
        self._values: dict[str, list[Array]] = {keyword: [] for keyword in _COLUMNS}
        self._totals = dict.fromkeys(_COLUMNS, 0)
        self._elements: dict[str, list[Elements]] = {keyword: [] for keyword in "flp"}
        self._state = State()
        self._states = {self._state: 0}
        for table in tables(source.data):
            for row in np.flatnonzero(table.starting("mtllib")):
                on_library(table.rest(row))
            self._read(table)
        if not self._totals["v"]:
            raise ValueError("it has no vertices: is it a Wavefront OBJ file?")

    def values(self, keyword: str) -> Array:
        """All `v`, `vt` or `vn` rows. A `v` row is x, y, z and perhaps a colour."""
        self._values[keyword] = [stacked(self._values[keyword])]
        values = self._values[keyword][0]
        return np.pad(values, ((0, 0), (0, 1))) if values.shape[1] == 1 else values

    def elements(self, keyword: str) -> Elements | None:
        """All `f`, `l` or `p` rows, once. References to a kind of row that the file does not have are `MISSING`."""
        if not (blocks := self._elements.pop(keyword)):
            return None
        counts, states, corners = zip(*blocks, strict=True)
        indices = stacked(list(corners), MISSING)
        for column, (kind, total) in zip(indices.T, self._totals.items(), strict=False):
            if (largest := column.max(initial=MISSING)) < total:
                continue
            if total or kind == "v":
                raise ValueError(f"{_NOUNS[kind]} {largest + 1} is used, but the file has only {total}")
            self._source.warn(f"`{kind}` lines are referred to, but the file has none")
            column[:] = MISSING
        return Elements(np.concatenate(counts), np.concatenate(states), indices)

    def parts(self) -> tuple[list[str], list[bytes], Array]:
        """Each part's name and material name, and each state's part. Groups stand in for objects if there are none."""
        has_objects = any(state.o for state in self._states)
        parts: dict[tuple[bytes, bytes], int] = {}
        numbers = [parts.setdefault((s.o if has_objects else s.g, s.usemtl), len(parts)) for s in self._states]
        names = [name.decode(errors="replace") or self._source.name for name, _ in parts]
        return names, [material for _, material in parts], np.array(numbers, np.int32)

    def smoothing_groups(self) -> Array:
        """Each state's smoothing group, or 0 for none."""
        numbers = {b"": 0}
        return np.array([numbers.setdefault(state.s, len(numbers)) for state in self._states], np.int32)

    def _read(self, table: Table) -> None:
        states = self._follow_state(table)
        for keyword, blocks in self._elements.items():
            if (rows := table.starting(keyword)).any():
                blocks.append(
                    Elements(table.counts[rows].astype(np.int32) - 1, states[rows], self._corners(table, rows))
                )
        for keyword, (least, most) in _COLUMNS.items():
            self._values[keyword].append(table.columns(table.starting(keyword), least, most))
            self._totals[keyword] += len(self._values[keyword][-1])
        if (table.starting("surf") | table.starting("curv")).any():
            self._source.warn("free-form curves and surfaces are not drawn; export them as polygons")

    def _follow_state(self, table: Table) -> Array:
        """The number of the state in force at each row."""
        changes = sorted((row, key) for key in State._fields for row in np.flatnonzero(table.starting(key)).tolist())
        numbers = [self._states[self._state]]
        for row, keyword in changes:
            value = table.rest(row)
            if keyword == "s":
                value = value.partition(b"#")[0].strip()
                value = b"" if value.lower() in (b"0", b"off", b"null") else value
            self._state = self._state._replace(**{keyword: value})
            numbers.append(self._states.setdefault(self._state, len(self._states)))
        lengths = np.diff([0, *(row for row, _ in changes), len(table.counts)])
        return np.repeat(np.array(numbers, np.int32), lengths)

    def _corners(self, table: Table, rows: Array) -> Array:
        """Indices from 0. The file counts from 1, or backwards from the last row so far."""
        written = table.slashed_integers(rows)
        indices = written - 1
        for column, keyword in zip(range(written.shape[1]), _COLUMNS, strict=False):
            backwards = written[:, column] < 0
            wrong = (written[:, column] >= 2**31) | ((written[:, column] == 0) & (keyword == "v"))
            if backwards.any():
                so_far = self._totals[keyword] + np.cumsum(table.starting(keyword))[rows]
                indices[:, column] += backwards * (np.repeat(so_far, table.counts[rows] - 1) + 1)
                wrong |= backwards & (indices[:, column] < 0)
            if wrong.any():
                row = np.repeat(np.flatnonzero(rows), table.counts[rows] - 1)[wrong][0]
                raise table.error(row, f"there is no {_NOUNS[keyword]} {written[wrong, column][0]}")
        return indices.astype(np.int32)
