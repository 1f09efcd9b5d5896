"""What counts as a token, a sentence, a spelling and a lemma."""
