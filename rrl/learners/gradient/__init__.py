"""Boosted policy gradient, distilled to one tree."""
