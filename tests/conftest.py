import pytest
from django.core.cache import cache as django_cache
from hypothesis import settings as hypothesis_settings

from tests.support.demo import demo_matrix

hypothesis_settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
hypothesis_settings.load_profile("quick")


@pytest.fixture(autouse=True)
def own_storage(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "storage"
    django_cache.clear()


@pytest.fixture(scope="session")
def demo():
    """The real demo ratings as (Ratings, FilmFacts)."""
    return demo_matrix()
