"""Our strongest learner."""
