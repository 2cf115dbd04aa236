import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ratings.engine import taste
from ratings.engine.taste.model import FORMAT
from tests.taste.planted import planted_model


def test_a_model_comes_back_as_it_was(model):
    back = taste.unpack(taste.pack(model))
    assert back.scale == model.scale
    for name, array in model.arrays().items():
        assert back.arrays()[name].dtype == array.dtype
        assert np.array_equal(back.arrays()[name], array), name


def test_a_newer_format_is_named_however_it_is_laid_out(model):
    data = taste.pack(model)
    start = -(-(8 + int.from_bytes(data[4:8], "little")) // 8) * 8
    assert data[start : start + 4] == FORMAT.to_bytes(4, "little")
    message = f"has format {FORMAT + 1}, and this version reads {FORMAT}"
    with pytest.raises(taste.ModelFormatError, match=message):
        taste.unpack(data[:start] + (FORMAT + 1).to_bytes(4, "little"))
    with pytest.raises(taste.ModelFormatError, match=message):
        taste.TasteModel.from_arrays({"format": np.array([FORMAT + 1])})


@given(st.floats(0.001, 0.999))
def test_a_model_cut_short_is_refused(share):
    data = taste.pack(planted_model())
    with pytest.raises(taste.ModelFormatError, match="cut short"):
        taste.unpack(data[: int(share * len(data))])


@pytest.mark.parametrize("data", [b"", b"<!doctype html>", b"SFTM\2\0\0\0[]", b"SFTM\3\0\0\0[1]"])
def test_other_bytes_are_refused(data):
    with pytest.raises(taste.ModelFormatError):
        taste.unpack(data)
