"""Timings beside peers. Any module here with a function `rows(options)` that yields `Row`s joins the table."""
