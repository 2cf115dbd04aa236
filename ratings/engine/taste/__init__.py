"""The taste scorer: the server learns numbers about films, and a person is folded in from their own ratings."""

from ratings.engine.taste.model import ModelFormatError, TasteModel
from ratings.engine.taste.packing import pack, unpack
from ratings.engine.taste.person import Person, fold_in
from ratings.engine.taste.scoring import Basis, basis, distributions, expected, familiarity, leave_one_out, recommend
from ratings.engine.taste.settings import LEAST_RATERS, TasteSettings
from ratings.engine.taste.training import train

__all__ = [
    "LEAST_RATERS",
    "Basis",
    "ModelFormatError",
    "Person",
    "TasteModel",
    "TasteSettings",
    "basis",
    "distributions",
    "expected",
    "familiarity",
    "fold_in",
    "leave_one_out",
    "pack",
    "recommend",
    "train",
    "unpack",
]
