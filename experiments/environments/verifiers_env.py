"""The text game as an environment for `verifiers`: `vf-eval eleusis-verifiers`."""

import json
from copy import copy
from functools import cache
from typing import Annotated, Any, Self

import verifiers.v1 as vf
from openai import AsyncOpenAI, omit
from pydantic import Field, StrictBool, model_validator

from .rollouts import PROMPT, Deal, deals_of, metrics_of
from .text import TextEnv

# The command line gives text, and "10" and "false" are to be read as what they say.
Setting = Annotated[StrictBool | int | bool | str, Field(union_mode="left_to_right")]


class RoundsConfig(vf.TasksetConfig, extra="allow"):
    """Any other setting of `make_text_env` may be given too, such as `preset` or `turns`."""

    repeats: int = 3
    seed: int = 0
    rules: list[str] | None = None
    opponents: list[str] | None = None
    __pydantic_extra__: dict[str, Setting]  # pyright: ignore[reportIncompatibleVariableOverride, reportGeneralTypeIssues]

    @property
    def settings(self) -> dict[str, Any]:
        others = {*vf.TasksetConfig.model_fields, "repeats", "seed"}
        return self.model_dump(exclude=others, exclude_none=True)

    @model_validator(mode="after")
    def _check(self) -> Self:
        """Here a mistake gets a message. Any later it would get a traceback."""
        deals_of(_text_env(self.settings), self.repeats, self.seed)
        return self


class RoundData(vf.TaskData):
    settings: dict[str, Any]
    deal: Deal


class RoundTask(vf.Task[RoundData]):
    @vf.reward
    async def reward(self, trace: vf.Trace) -> float:
        # A time-out is no error to verifiers, and would count as a reward of 0.
        if "reward" not in trace.info:
            raise RuntimeError(f"the round was stopped before its end: {trace.stop_condition}")
        return trace.info["reward"]


class Rounds(vf.Taskset[RoundTask, RoundsConfig]):
    def load(self) -> list[RoundTask]:
        config, common = self.config, {"prompt": PROMPT, "settings": self.config.settings}
        deals = deals_of(_text_env(config.settings), config.repeats, config.seed)
        return [RoundTask(RoundData(name=d.name, deal=d, **common), config.task) for d in deals]


class RoundHarness(vf.Harness[vf.HarnessConfig]):
    """The stock harnesses run tools themselves, and cannot start a conversation afresh."""

    APPENDS_SYSTEM_PROMPT, EXECUTES_CODE, NEEDS_CONTAINER = True, False, False

    async def launch(
        self,
        ctx: vf.ModelContext,
        trace: vf.Trace,
        runtime: vf.Runtime,
        endpoint: str,
        secret: str,  # the key to the endpoint, where verifiers records each request
        mcp_urls: dict[str, str],
        data: vf.TaskData,
    ) -> vf.ProgramResult:
        assert isinstance(data, RoundData)
        env, reward, over = copy(_text_env(data.settings)), 0.0, False
        info, tools = data.deal.start(env), env.tools or omit
        system = [{"role": "system", "content": data.system_prompt}] if data.system_prompt else []
        async with AsyncOpenAI(base_url=endpoint, api_key=secret, timeout=None) as client:
            while not over:
                request: dict[str, Any] = {"messages": system + info["messages"], "tools": tools}
                answer = await client.chat.completions.create(model=ctx.model, **request)
                _, reward, over, _, info = env.step(answer.choices[0])
        metrics = metrics_of(env, info)
        # Its means take a missing metric for 0, and a model may never have had the rule.
        trace.info.update(reward=reward, first_had_rule=metrics.pop("first_had_rule"))
        trace.record_metrics({name: value for name, value in metrics.items() if value is not None})
        return vf.ProgramResult(exit_code=0, stdout="", stderr="")


class LocalConfig(vf.SingleAgentEnvConfig):
    # The default is a hosted sandbox and a tunnel to it. Nothing that a model writes is run.
    agent: vf.AgentConfig = vf.AgentConfig(runtime=vf.SubprocessConfig())


class LocalEnv(vf.Env[LocalConfig]):
    async def run(self, task: vf.Task, agents: vf.Agents) -> None:
        await agents.agent.run(task)


def _text_env(settings: dict[str, Any]) -> TextEnv:
    return _read_once(json.dumps(settings))


@cache
def _read_once(settings: str) -> TextEnv:
    """A bank of rules may take long to read."""
    return TextEnv(**json.loads(settings))
