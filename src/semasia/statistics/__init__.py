"""Distances, permutation tests, intervals, thresholds and change points; pure functions."""
