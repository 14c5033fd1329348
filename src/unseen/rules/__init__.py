"""What every ruleset shares. Rules look at facts and describe checks; they never roll, and know no map."""
