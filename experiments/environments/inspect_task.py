"""The text game as a task for Inspect: `inspect eval eleusis/play`."""

from copy import copy
from typing import Any

from inspect_ai import Task, task
from inspect_ai._util.error import PrerequisiteError  # the only error shown with no traceback
from inspect_ai.dataset import Sample
from inspect_ai.model import get_model, messages_from_openai, messages_to_openai
from inspect_ai.scorer import Score, Scorer, Target, mean, scorer, stderr
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.tool import ToolInfo

from ...support.errors import EleusisError
from .rollouts import PROMPT, Deal, deals_of, metrics_of
from .text import TextEnv


@task
def play(repeats: int = 3, seed: int = 0, **settings: Any) -> Task:
    """A sample for each rule and repeat. The `settings` are those of `make_text_env`."""
    try:
        env = TextEnv(**settings)
        deals = deals_of(env, repeats, seed)
    except EleusisError as error:
        raise PrerequisiteError(str(error), markup=False) from None
    samples = [Sample(PROMPT, id=deal.name, metadata=deal.model_dump()) for deal in deals]
    return Task(samples, solver=play_round(env), scorer=outcome())


@solver
def play_round(shared: TextEnv) -> Solver:
    tools = [ToolInfo.model_validate(tool["function"]) for tool in shared.tools]

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        env, reward, over = copy(shared), 0.0, False
        info, state.messages = state.metadata_as(Deal).start(env), []
        while not over:
            # What goes on stays as Inspect has it, since some providers sign a model's reasoning.
            wanted = await messages_from_openai(info["messages"])
            kept = state.messages if len(wanted) > len(state.messages) else []
            state.messages = [*kept, *wanted[len(kept) :]]
            state.output = output = await get_model().generate(state.messages, tools)
            # Inspect gives some of a provider's errors as if the model had said them.
            if output.error or output.stop_reason not in ("stop", "tool_calls", "max_tokens"):
                why = output.error or f"stop reason {output.stop_reason}: {output.completion}"
                raise RuntimeError(f"the provider gave no whole reply; {why}")
            state.messages.append(output.message)
            (reply,) = await messages_to_openai([output.message])
            said = {"content": output.message.text, "finish_reason": output.stop_reason}
            _, reward, over, _, info = env.step({**reply, **said})
        state.store.set("outcome", {"reward": reward, **metrics_of(env, info)})
        return state

    return solve


# The deals of one rule are not independent.
@scorer(metrics={"*": [mean(), stderr(cluster="rule")]})
def outcome() -> Scorer:
    async def score(state: TaskState, target: Target) -> Score:
        if figures := state.store.get("outcome"):
            return Score(value=figures)
        return Score.unscored(explanation="the round was stopped before its end")

    return score
