"""Benchmarks of framepass beside its peers. scripts/bench runs them all."""
