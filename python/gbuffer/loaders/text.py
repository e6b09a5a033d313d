"""Text files as rows of words, split and converted by NumPy a block at a time."""

from __future__ import annotations

import codecs
import re
from collections.abc import Iterator
from functools import cached_property

import numpy as np
from numpy.typing import DTypeLike

from .._convert import Array
from .arrays import starts_of

_BLOCK_BYTES = 1 << 20  # keeps the temporary arrays in the processor's cache
_BLOCK_END = re.compile(rb"[^\\\s][ \t]*[\r\n]")
_COMMENT = re.compile(rb"#[^\r\n]*")
_CONTINUATION = re.compile(rb"\\[ \t]*(?:\r\n?|\n)")
_WINDOWS_NAN = re.compile(rb"-?1\.#(?:IND|QNAN|INF|QO|IO)\d*|-?nan\(ind\)")
_SPACE = ord(" ")


def text_start(data: bytes) -> int:
    """Where the text begins: after the byte-order mark, if there is one."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise ValueError("the text is UTF-16; save it as UTF-8")
    return len(codecs.BOM_UTF8) if data.startswith(codecs.BOM_UTF8) else 0


def tables(data: bytes, start: int | None = None) -> Iterator[Table]:
    """The text from `start` on, in blocks of whole lines."""
    start = text_start(data) if start is None else start
    while start < len(data):
        line_end = _BLOCK_END.search(data, start + _BLOCK_BYTES)
        end = line_end.end() if line_end else len(data)
        yield Table(data, start, end)
        start = end


def _blanked(block: bytes) -> bytes:
    """The block with spaces for its comments and line continuations. Every other byte stays in its place."""
    if (b"#" in block and b".#" in block) or b"(" in block:
        block = _WINDOWS_NAN.sub(lambda match: b"nan".ljust(len(match[0])), block)
    for mark, pattern in ((b"#", _COMMENT), (b"\\", _CONTINUATION)):
        if mark in block:
            block = pattern.sub(lambda match: b" " * len(match[0]), block)
    return block


class Table:
    """A block of text. Each line that holds a word is a row; `rows` arguments are boolean masks over them."""

    def __init__(self, data: bytes, start: int, end: int) -> None:
        self._data, self._offset = data, start
        # The padding ends the last line, and lets eight bytes be read at any word.
        self._bytes = np.frombuffer(_blanked(data[start:end]) + b"\n" * 8, np.uint8)
        edges = np.flatnonzero(np.diff(self._bytes > _SPACE, prepend=False))
        self._word_starts, self._word_ends = edges[::2].copy(), edges[1::2]
        line_ends = np.flatnonzero((self._bytes == ord("\n")) | (self._bytes == ord("\r")))
        words_so_far = np.searchsorted(self._word_starts, line_ends)
        counts = np.diff(words_so_far, prepend=0)
        self.counts: Array = counts[counts > 0]
        """How many words each row has."""
        self._first_words = starts_of(self.counts)
        self._row_ends = line_ends[counts > 0]

    @cached_property
    def _keywords(self) -> Array:
        """The first eight letters of each row's first word, with the bit that tells case set, as one integer."""
        starts = self._word_starts[self._first_words]
        lengths = np.minimum(self._word_ends[self._first_words] - starts, 8)
        eight_bytes: Array = np.ndarray(len(self._bytes) - 7, "<u8", self._bytes, strides=(1,))
        masks = np.array([256**length - 1 for length in range(9)], np.uint64)
        keywords: Array = (eight_bytes[starts] | np.uint64(0x2020202020202020)) & masks[lengths]
        return keywords

    def starting(self, keyword: str) -> Array:
        """The rows whose first word is `keyword`, in any letter case."""
        rows: Array = self._keywords == np.uint64(int.from_bytes(bytes(c | 0x20 for c in keyword.encode()), "little"))
        return rows

    def rest(self, row: int | np.intp) -> bytes:
        """What follows a row's first word, as written: names may hold spaces, `#` and backslashes."""
        start, end = self._word_ends[self._first_words[row]], self._row_ends[row]
        return _CONTINUATION.sub(b" ", self._data[self._offset + start : self._offset + end]).strip()

    def error(self, row: int | np.intp, problem: str) -> ValueError:
        """An error that names a row's line."""
        end = self._offset + int(self._row_ends[row])
        line = 1 + max(self._data.count(b"\n", 0, end), self._data.count(b"\r", 0, end))
        return ValueError(f"line {line}: {problem}")

    def numbers(self, rows: Array | None = None, *, skip: int = 0) -> Array:
        """The words of `rows`, or of all rows, as float64 end to end, less the first `skip` of each row."""
        rows = self.counts > skip if rows is None else rows & (self.counts > skip)
        return self._convert(self._text(rows, skip), np.float64, int((self.counts[rows] - skip).sum()), rows, skip)

    def columns(self, rows: Array, least: int, most: int) -> Array:
        """The numbers after each row's keyword, as (R, least to most) float64, padded with NaN."""
        counts = self.counts[rows] - 1
        if (short := counts < least).any():
            raise self.error(np.flatnonzero(rows)[short][0], f"{least} numbers are needed, not {counts[short][0]}")
        return padded(self.numbers(rows, skip=1), counts, least, most)

    def slashed_integers(self, rows: Array) -> Array:
        """The words `a`, `a/b`, `a//c` or `a/b/c` after each row's keyword, as (W, 1 to 3) int64, padded with 0."""
        rows = rows & (self.counts > 1)
        text = self._text(rows, 1)
        fields = np.ones(int((self.counts[rows] - 1).sum()), np.int64)
        if b"/" in text:
            letters = np.frombuffer(text, np.uint8)
            word_ends = np.flatnonzero((letters[:-1] > _SPACE) & (letters[1:] == _SPACE))
            fields += np.diff(np.searchsorted(np.flatnonzero(letters == ord("/")), word_ends, "right"), prepend=0)
            text = text.replace(b"//", b"/0/").replace(b"/ ", b"/0 ").replace(b"/", b" ")
        return padded(self._convert(text, np.int64, int(fields.sum()), rows, 1), fields, 1, 3, fill=0)

    def _text(self, rows: Array, skip: int) -> bytes:
        """The words of `rows` on one line, with a space after each."""
        if not rows.any():
            return b""
        bounds = np.column_stack([self._word_starts[self._first_words[rows] + skip], self._row_ends[rows] + 1]).ravel()
        wanted = np.repeat(np.arange(len(bounds) - 1) % 2 == 0, np.diff(bounds))
        return bytes(np.maximum(self._bytes[bounds[0] : bounds[-1]][wanted], _SPACE).data)

    def _convert(self, text: bytes, dtype: DTypeLike, count: int, rows: Array, skip: int) -> Array:
        numbers = _parsed(text, dtype) if count else np.empty(0, dtype)
        if numbers is None or len(numbers) != count:
            raise self._bad_number(rows, skip, integers=dtype is np.int64)
        return numbers

    def _bad_number(self, rows: Array, skip: int, *, integers: bool) -> ValueError:
        index = rb"[+-]?\d{1,18}(/([+-]?\d{1,18})?){0,2}"
        number = re.compile(index if integers else rb"(?i)[+-]?((\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?|nan|inf|infinity)")
        for row in np.flatnonzero(rows):
            first = self._first_words[row]
            for place in range(first + skip, first + self.counts[row]):
                word = self._bytes[self._word_starts[place] : self._word_ends[place]].tobytes()
                if not number.fullmatch(word):
                    advice = "; write decimals with a point, and separate numbers by spaces" if b"," in word else ""
                    shown = word[:40].decode(errors="replace")
                    return self.error(row, f"{shown!r} is not {'an index' if integers else 'a number'}{advice}")
        return self.error(int(np.argmax(rows)), "the numbers from here on cannot be read")


def _is_plain_integers(text: bytes) -> bool:
    """NumPy 1.26 would round a decimal, and wrap a number that is too long."""
    zeros = text.translate(bytes.maketrans(b"123456789", b"0" * 9))
    return not zeros.translate(None, b"0+- ") and b"0" * 19 not in zeros


def _parsed(text: bytes, dtype: DTypeLike) -> Array | None:
    if dtype is np.int64 and not _is_plain_integers(text):
        return None
    try:
        return np.loadtxt([text.decode("ascii")], dtype, comments=None, ndmin=1)
    except ValueError:
        return None


def padded(values: Array, counts: Array, least: int, most: int, fill: float = np.nan) -> Array:
    """Rows of `counts` values each, as a table of `least` to `most` columns: short rows are filled, long ones cut."""
    longest = int(counts.max(initial=least))
    if len(values) == len(counts) * longest:
        return values.reshape(-1, longest)[:, :most]
    table = np.full((len(counts), min(longest, most)), fill, values.dtype)
    starts = starts_of(counts)
    for column in range(table.shape[1]):
        table[counts > column, column] = values[starts[counts > column] + column]
    return table


def stacked(blocks: list[Array], fill: float = np.nan) -> Array:
    """Tables one below another, the narrower ones padded."""
    width = max(block.shape[1] for block in blocks)
    return np.concatenate([np.pad(b, ((0, 0), (0, width - b.shape[1])), constant_values=fill) for b in blocks])
