"""Files to documents. `sources` is the entrance, and `formats/` has one module per format."""
