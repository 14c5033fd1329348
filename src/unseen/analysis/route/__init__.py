"""The script with the best chance of reaching a square unnoticed."""

from unseen.analysis.route.hunt import Progress
from unseen.analysis.route.planning import Route, route, route_from

__all__ = ["Progress", "Route", "route", "route_from"]
