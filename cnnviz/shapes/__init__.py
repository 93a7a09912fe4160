"""The shapes, parameters, work and receptive fields of a network, by arithmetic alone."""

from cnnviz.shapes.sources import summarise

__all__ = ["summarise"]
