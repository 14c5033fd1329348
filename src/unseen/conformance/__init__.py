"""The conformance suite: what must hold under every ruleset, tried on generated scenes."""
