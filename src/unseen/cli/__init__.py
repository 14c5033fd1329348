"""The `unseen` command: parse, call, print."""
