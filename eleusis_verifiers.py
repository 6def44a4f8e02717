"""For `vf-eval eleusis-verifiers`, as `verifiers` loads an environment only by a top-level name."""

from eleusis.experiments.environments.verifiers_env import LocalEnv, RoundHarness, Rounds

__all__ = ["LocalEnv", "RoundHarness", "Rounds"]
