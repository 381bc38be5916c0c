"""Speed benchmarks: python -m scripts.benchmark. Run them on a quiet machine."""
