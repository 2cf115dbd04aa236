"""The files that make up a snapshot. docs/scale.md says what each holds."""

FORMAT = 1

POPULATION = "population.arrays"
INDEX = "index.arrays"
TASTE = "taste.arrays"
CATALOGUE = "catalogue.json.gz"
MODEL = "model.bin.gz"
FILES = (POPULATION, INDEX, TASTE, CATALOGUE, MODEL)
