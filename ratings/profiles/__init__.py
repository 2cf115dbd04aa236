"""What members publish: checking it, packing it and storing it."""
