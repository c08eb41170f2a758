"""The default learner: boosted policy gradient, distilled to one tree."""
