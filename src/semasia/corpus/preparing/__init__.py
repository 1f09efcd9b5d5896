"""`semasia prepare`: cleaning, annotating and exporting a corpus."""
