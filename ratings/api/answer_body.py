"""The JSON of predictions, and its schema."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from rest_framework import serializers

from ratings.answers.predictions import Prediction
from ratings.answers.scorers import BASES
from ratings.api.films import FilmSerializer
from ratings.engine.scale import HALF_STARS, QUERIES

DECIMALS = 7
_QUERY_MASKS = np.array([HALF_STARS.mask(query) for query in QUERIES], np.float64).T
_BASIS_HELP = "What it rests on. " + " ".join(f"`{name}`: {meaning}." for name, meaning in BASES.items())


class ProbabilitiesSerializer(serializers.Serializer):
    def get_fields(self) -> dict[str, serializers.Field]:
        return {query: serializers.FloatField() for query in QUERIES}


class PredictionSerializer(serializers.Serializer):
    film = FilmSerializer()
    distribution = serializers.ListField(
        child=serializers.FloatField(), min_length=10, max_length=10, help_text="The chances of 0.5, 1, … 5 stars."
    )
    probabilities = ProbabilitiesSerializer()
    expected = serializers.FloatField(help_text="The mean of the distribution, in stars.")
    support = serializers.IntegerField(help_text="How many ratings of the film it rests on.")
    basis = serializers.ChoiceField(list(BASES), help_text=_BASIS_HELP)


class ChosenPredictionsSerializer(serializers.Serializer):
    version = serializers.CharField(help_text="Of the snapshot that answered.")
    results = PredictionSerializer(many=True)


class RecommendationsSerializer(ChosenPredictionsSerializer):
    next = serializers.URLField(allow_null=True, help_text="The following page, unless this is the last.")


class CompactPredictionsSerializer(serializers.Serializer):
    version = serializers.CharField(help_text="Of the snapshot that answered.")
    basis = serializers.ChoiceField(list(BASES), help_text="That of the film with the most behind it.")
    unit = serializers.IntegerField(help_text="What a chance of 1 is written as.")
    films = serializers.ListField(child=serializers.IntegerField(), help_text="Every film's id, ascending.")
    distributions = serializers.ListField(child=serializers.IntegerField(), help_text="Ten chances for each film.")
    support = serializers.ListField(
        child=serializers.IntegerField(), help_text="For each film: the neighbours who rated it; by taste, its raters."
    )


def predictions_json(predictions: Sequence[Prediction]) -> list[dict[str, Any]]:
    """What `PredictionSerializer` describes. Passing each number through a field would take longer than scoring."""
    chances = np.array([each.distribution for each in predictions], np.float64).reshape(-1, HALF_STARS.size)
    chances /= chances.sum(axis=1, keepdims=True)
    numbers = (each.round(DECIMALS).tolist() for each in (chances, chances @ _QUERY_MASKS, chances @ HALF_STARS.values))
    films = FilmSerializer([each.film for each in predictions], many=True).data
    return [
        {
            "film": film,
            "distribution": distribution,
            "probabilities": dict(zip(QUERIES, probabilities, strict=True)),
            "expected": expected,
            "support": each.support,
            "basis": each.basis,
        }
        for each, film, distribution, probabilities, expected in zip(predictions, films, *numbers, strict=True)
    ]
