"""Q-learning with tables and trees, and the guidance and exploration that those learners share."""
