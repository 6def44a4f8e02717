"""One seat's round, as messages to a language model and its replies."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ...grammar.errors import RuleError
from ...grammar.translations import dialect_of, how_read
from ...oracle.moves import Move
from ...oracle.views import View
from ...oracle.views.decisions import ToPlayString
from ...support.errors import EleusisError
from ...support.wording import encodable
from . import prompts
from .answers import answer_in, read_move, read_rule
from .replies import Message, Reply
from .style import Style

TRIES = 2  # replies to one turn; then it is played as far as it could be read
_CUT_OFF = "Your reply was cut off before its end, so none of it counts. Be brief."
_ONE_CALL = "This call was not played: make one call a turn."


@dataclass
class TurnNotes:
    """How a turn went. The names are those of the protocol's reply to `move`."""

    transcript: list[Message] = field(default_factory=list)
    prompt_tokens: int = 0
    completion_tokens: int = 0
    unreadable: int = 0
    cut_off: int = 0
    tentative_rule: str | None = None
    confidence: float | None = None
    reasoning: str = ""
    reply: str = ""
    finish_reason: str = ""
    default_move: bool = False  # no move of its own could be read


def is_forced(view: View, legal: Sequence[Move]) -> bool:
    """Whether there is nothing to ask."""
    return len(legal) == 1 and not view.may_guess


class Conversation:
    """`ask` begins a turn. Send `messages` to the model and `hear` its reply, until that is a move.

    `text` is the newest message, and in a new conversation all that the model must know.
    """

    def __init__(self, style: Style, how: str) -> None:
        self.style, self.how = style, how
        self.messages: list[Message] = []
        self.text, self.notes = "", TurnNotes()
        self._remarks: list[str] = []  # on its latest turn, for the next prompt
        self._open_calls: tuple[Message, ...] = ()  # each must get an answer

    def ask(self, view: View, legal: Sequence[Move]) -> None:
        self._view, self._legal = view, legal
        self._move: Move | None = None
        if self.messages and self.style.conversation == "ongoing":
            self.text = prompts.later_prompt(self.style, view, legal, self._remarks)
        else:
            self.messages, self._open_calls = [], ()
            self.text = prompts.prompt(self.style, self.how, view, legal, self._remarks)
        self.notes, self._remarks = TurnNotes(), []
        self._say(self.text)

    def hear(self, reply: Reply) -> Move | None:
        """None if the model is asked again."""
        self._note(reply)
        if reply.is_cut_off:
            self.notes.cut_off += 1
            return self._ask_again(_CUT_OFF, "Your last reply was cut off, and did not count.")
        try:
            return self._read(reply)
        except EleusisError as error:
            self.notes.unreadable += 1
            what = "guess" if isinstance(error, RuleError) else "reply"
            remark = f"Your last {what} did not count: {error}"
            return self._ask_again(f"That cannot be read: {error}", remark)

    def close(self, view: View, score: int) -> None:
        self.text = f"{prompts.news_in(view)} The round is over. Your score is {score}.".strip()
        self._say(self.text)

    def _note(self, reply: Reply) -> None:
        self.messages = [*self.messages, reply.as_history()]
        self._open_calls = reply.tool_calls
        notes = self.notes
        notes.transcript.append(reply.to_json())
        notes.prompt_tokens += reply.prompt_tokens
        notes.completion_tokens += reply.completion_tokens
        notes.reasoning = f"{notes.reasoning}\n\n{reply.thinking}".strip()
        calls = (call["function"]["arguments"] for call in reply.tool_calls)
        notes.reply = "\n".join([reply.answer, *calls]).strip()
        notes.finish_reason = f"{notes.finish_reason} {reply.finish_reason}".strip()

    def _read(self, reply: Reply) -> Move:
        answer, view, notes = answer_in(reply), self._view, self.notes
        notes.tentative_rule = answer.tentative_rule or answer.guess
        notes.confidence = answer.confidence
        # The move is kept if only the guess cannot be read, so a second try may give just that.
        if answer.move is not None or not (self._move and answer.guess):
            has_strings = isinstance(view.decision, ToPlayString)
            self._move = read_move(answer.move, self._legal, has_strings)
        if answer.guess and view.may_guess:
            guess = read_rule(answer.guess)
            if dialect_of(guess):
                self._remarks.append(how_read(guess, "Your last guess"))
            return self._move.with_guess(str(guess))
        if notes.tentative_rule and self.style.conversation == "new":
            self._remarks.append(f"Your last hypothesis was: {notes.tentative_rule}")
        return self._move

    def _ask_again(self, complaint: str, remark: str) -> Move | None:
        if self.notes.unreadable + self.notes.cut_off >= TRIES:
            self._remarks.append(remark)
            self.notes.default_move = self._move is None
            return self._move or self._legal[0]
        again = f"{complaint}\n{prompts.answer_format(self.style, self._view, self._legal)}"
        self._say(again)
        self.text = f"{self.text}\n\n{remark}" if self.style.conversation == "new" else again
        return None

    def _say(self, text: str) -> None:
        """A new list each time, as a client may keep the old one."""
        text = encodable(text)
        said: list[Message] = [
            {"role": "tool", "tool_call_id": call["id"], "content": _ONE_CALL if number else text}
            for number, call in enumerate(self._open_calls)
        ] or [{"role": "user", "content": text}]
        self.messages, self._open_calls = [*self.messages, *said], ()
        self.notes.transcript += said
