"""Where a grammar meets a sentence."""
