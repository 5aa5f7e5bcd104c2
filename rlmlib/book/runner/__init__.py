"""The `rlm` command. It knows notebooks, and nothing about grammars."""

import sys

# If it finds this package, jsonschema spends seconds on building a parser of web addresses, which
# checking a notebook never uses. Jupyter installs it.
sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
