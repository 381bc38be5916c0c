"""Benchmarks and measurements. Run them from the top of a clone, with `python -m scripts.NAME`."""
