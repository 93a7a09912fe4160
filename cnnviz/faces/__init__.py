"""Face verification and recognition, and the triplet loss that makes them work."""

from cnnviz.faces.verification import THRESHOLD, Verdict, verify

__all__ = ["THRESHOLD", "Verdict", "verify"]

MODELS = ("yunet", "sface")  # keys of `weights.FILES`
