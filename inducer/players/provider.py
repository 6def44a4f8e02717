"""Asks a language model, behind an address that speaks OpenAI's chat protocol."""

import os
import re
from importlib.util import find_spec
from string import Template
from typing import Any, NamedTuple, Self

from pydantic import BaseModel, NonNegativeFloat, PositiveFloat, model_validator

from ...support.errors import EleusisError, did_you_mean, missing_extra, unknown

KEY_VARIABLE = "ELEUSIS_API_KEY"
PLACEHOLDERS = ("how", "layout", "view", "moves", "format")
_USUAL_OPTIONS = ("key_variable", "prompt", "timeout", "retries", "temperature", "max_tokens")


class Completion(NamedTuple):
    text: str
    prompt_tokens: int
    completion_tokens: int


class ProviderError(Exception):
    """The provider gave no answer, which is no fault of the model's."""


class Provider(BaseModel, extra="allow"):
    """The options of `llm`. Any other, such as `temperature`, goes into each request."""

    address: str = ""
    model: str = ""
    key_variable: str = KEY_VARIABLE
    prompt: str = ""  # the template's text
    timeout: PositiveFloat = 600
    retries: NonNegativeFloat = 6

    @model_validator(mode="after")
    def _check(self) -> Self:
        for name in self.model_extra or ():
            if re.fullmatch(r"(api_?)?(key|token)|authorization", name, re.IGNORECASE):
                raise EleusisError(f"a key is never stored; set the variable {KEY_VARIABLE} to it")
            if name in ("url", "base_url", "adress"):
                raise unknown("option", name, ["address"])
            # Many providers pass over what they do not know.
            if name not in _USUAL_OPTIONS and did_you_mean(name, _USUAL_OPTIONS, likeness=0.85):
                raise unknown("option", name, _USUAL_OPTIONS)
        if not re.match(r"https?://[^/\s]", self.address) or not self.model:
            raise EleusisError(
                "it needs an address that starts with http:// or https://, and a model, as in "
                "llm(address='http://127.0.0.1:8080/v1', model='mine')"
            )
        if re.search(r"[@?]", self.address):
            raise EleusisError(f"an address is stored, so it may hold no key; set {KEY_VARIABLE}")
        for name in Template(self.prompt).get_identifiers():
            if name not in PLACEHOLDERS:
                raise unknown("placeholder of the prompt", name, PLACEHOLDERS)
        return self

    def complete(self, messages: list[Any]) -> Completion:
        """The client retries with back-off after a 429, a 5xx or a stall."""
        import openai

        key = os.environ.get(self.key_variable, "").strip()
        try:
            with openai.OpenAI(
                base_url=self.address,
                api_key=key or "none",
                timeout=self.timeout,
                max_retries=int(self.retries),
            ) as client:
                answer = client.chat.completions.create(
                    model=self.model, messages=messages, extra_body=self.model_extra
                )
            return Completion(
                _without(key, str(answer.choices[0].message.content or "")),
                int(getattr(answer.usage, "prompt_tokens", None) or 0),
                int(getattr(answer.usage, "completion_tokens", None) or 0),
            )
        except (openai.AuthenticationError, openai.PermissionDeniedError):
            raise ProviderError(f"the provider refused the key in {self.key_variable}") from None
        except openai.OpenAIError as error:
            raise ProviderError(_without(key, f"{self.address}: {error}")[:300]) from None
        except (AttributeError, LookupError, TypeError, ValueError):
            raise ProviderError(f"{self.address} sent no chat completion") from None


def require_client() -> None:
    if not find_spec("openai"):
        raise missing_extra("a language model", "llm")


def _without(key: str, text: str) -> str:
    return text.replace(key, "[key]") if len(key) > 7 else text
