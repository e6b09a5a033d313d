"""Reading Radiance .hdr files."""

import contextlib

import numpy as np
import pytest

import gbuffer as gb
from helpers import public_file

HEADER = b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n"
RGBE = np.random.default_rng(0).integers(120, 140, (3, 10, 4), np.uint8)
RADIANCE = RGBE[..., :3] * 2.0 ** (RGBE[..., 3:] - 136.0)
ENCODED = b"".join(b"\2\2\0\12" + b"".join(b"\12" + channel.tobytes() for channel in row.T) for row in RGBE)


@pytest.fixture
def read(tmp_path):
    def read(data):
        (tmp_path / "sky.HDR").write_bytes(data)
        return gb.Environment(tmp_path / "sky.HDR").image[..., :3]

    return read


@pytest.mark.parametrize("name", ["studio_small_03_1k", "venice_sunset_1k"])
def test_public_files_match_opencv(name):
    cv2 = pytest.importorskip("cv2")
    path = str(public_file(f"environments/{name}.hdr"))
    image = gb.Scene(environment=path).environment.image
    np.testing.assert_array_equal(image[..., :3], cv2.imread(path, cv2.IMREAD_UNCHANGED)[..., ::-1])


@pytest.mark.parametrize(
    ("size", "pixels"),
    [
        (b"-Y 3 +X 10", ENCODED),
        (b"-Y 3 +X 10", RGBE.tobytes()),
        (b"+Y 3 -X 10", RGBE[::-1, ::-1].tobytes()),
        (b"+X 10 +Y 3", RGBE[::-1].swapaxes(0, 1).tobytes()),
    ],
    ids=["run-length", "flat", "flipped", "columns"],
)
def test_encodings_and_orientations(read, size, pixels):
    np.testing.assert_array_equal(read(HEADER + size + b"\n" + pixels), RADIANCE)


def test_both_kinds_of_run(read):
    new = b"\2\2\0\10" + b"".join(bytes([136, value]) for value in (128, 64, 32, 129))
    old = bytes([128, 64, 32, 129, 1, 1, 1, 7])
    assert (read(HEADER + b"-Y 2 +X 8\n" + new + old) == (1, 0.5, 0.25)).all()


def test_exposure_is_undone_and_windows_line_ends_are_read(read):
    header = b"#?RGBE\r\n# note\r\nEXPOSURE= 2\r\nEXPOSURE=0\r\nEXPOSURE=4.0\r\n\r\n-Y 3 +X 10\r\n"
    np.testing.assert_array_equal(read(header + ENCODED), RADIANCE / 8)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "not a Radiance file"),
        (b"version https://git-lfs.github.com/spec/v1", "git lfs pull"),
        (HEADER, "not followed by a size"),
        (HEADER + b"-Y 3 +X 10\n" + ENCODED[:-1], "cut short in scanline 3 of 3"),
        (HEADER + b"-Y 3 +X 9\n" + ENCODED, "damaged in scanline 1"),
        (HEADER + b"-Y 1 +X 8\n\2\2\0\10\xff\0", "damaged in scanline 1"),
        (HEADER + b"-Y 0 +X 8\n", "limits"),
        (HEADER + b"-Y 999999 +X 999999\n", "limits"),
        (HEADER.replace(b"rgbe", b"xyze") + b"-Y 3 +X 10\n" + ENCODED, "FORMAT"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_damaged_files_are_refused_by_name(read, data, message):
    with pytest.raises(gb.LoadError, match=f"sky.HDR: .*{message}"):
        read(data)


def test_any_changed_byte_gives_an_image_or_a_clear_error(read):
    random, whole = np.random.default_rng(1), HEADER + b"-Y 3 +X 10\n" + ENCODED
    for position in range(len(whole)):
        with contextlib.suppress(gb.LoadError):
            assert np.isfinite(read(whole[:position] + random.bytes(1) + whole[position + 1 :])).all()


def test_a_missing_file(tmp_path):
    with pytest.raises(FileNotFoundError):
        gb.Scene(environment=tmp_path / "none.hdr")
