import pytest

from tests.taste.planted import planted_model


@pytest.fixture
def model():
    return planted_model()
