"""The `rlm` command. It knows notebooks, and nothing about grammars."""
