"""Documents to token stores, and back."""
