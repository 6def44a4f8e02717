"""A language model's reading of a text that our readers cannot read.

Nothing vouches for it, so whoever shows it must mark it as a model's, and have a person confirm it.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ...grammar.errors import RuleError
from ...grammar.language.header import Header, split_header
from ...grammar.rule import Rule, parse_rule, with_plain_lines
from ...support.errors import EleusisError
from ...support.validation import validated
from ..text.labels import first_line, labelled_lines
from ..text.style import Style
from .provider import Provider, ProviderError, require_client

_PROMPT = Path(__file__).with_name("proposal.txt")
_PATIENCE = {"timeout": 120, "retries": 1}  # a person is waiting


def proposer(options: Mapping[str, Any]) -> Provider:
    """From the options of `llm(...)`. It has no default address."""
    if of_play := [name for name in options if name in Style.model_fields]:
        raise EleusisError(f"only a model that plays takes the option {of_play[0]}")
    provider = validated(Provider, {**_PATIENCE, **options})
    require_client()
    return provider


def proposal(text: str, provider: Provider) -> Rule:
    """Only the rule is sent, and not its header. Without a proposal, it raises `EleusisError`."""
    header, body = _split(with_plain_lines(text))
    prompt = _PROMPT.read_text(encoding="utf-8") + body.strip()
    messages = [{"role": "user", "content": prompt}]
    for _ in range(2):
        try:
            reply = provider.complete(messages)
        except ProviderError as error:
            raise EleusisError(f"the model could not be asked: {error}") from None
        lines = [] if reply.is_cut_off else labelled_lines(reply.answer, "RULE")
        said = max(lines, key=lambda line: (line.deliberate, line.start)).value if lines else ""
        if first_line(said).lower() == "none":
            raise EleusisError(f"the model {provider.model} found no rule in it either")
        try:
            return Rule(parse_rule(said).tree, header)
        except RuleError as error:
            again = f"That cannot be read: {error}\nEnd with RULE: and the translation."
            messages.append(reply.as_history())
            messages.append({"role": "user", "content": again})
    raise EleusisError(f"the model {provider.model} proposed nothing that can be read")


def _split(text: str) -> tuple[Header, str]:
    try:
        header, body = split_header(text)
    except RuleError:
        if "\n" in text.strip():
            raise EleusisError("no model was asked, as the header needs mending") from None
        return Header(), text  # such as "Rule: keep close"
    if not body.strip():
        raise EleusisError("no model was asked, as there is no text")
    return header, body
