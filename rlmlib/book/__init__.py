"""The book's machinery: findings, tables, verdicts, and the `rlm` command."""
