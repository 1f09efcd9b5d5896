"""Stores to periods that share one vocabulary; targets, units and quotations."""
