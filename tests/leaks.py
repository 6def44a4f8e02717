"""Which rules could be a right guess for which, found without the generator or its split.

A right guess agrees with the secret from some layout on. Play can go on from there into a set of
the secret's states that it never leaves, and to any state of that set. So it is enough to take one
state of each such set, and ask if the guess has any state at all from which the two always agree.
"""

from collections import defaultdict, deque

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from eleusis import Layout
from eleusis.grammar.analysis.explore import Budget, Exploration
from eleusis.grammar.cards import ALL
from eleusis.grammar.events import ACCEPTED, REFUSED


def leaks(guesses, secrets):
    """The pairs of names. It may list too many, as not every two states can arise together."""
    masks_of, givers = {}, defaultdict(set)
    for name, guess in guesses.items():
        _, masks_of[name] = explored(guess, any_play=True)
        for mask in masks_of[name].values():
            givers[mask].add(name)
    found = set()
    for secret_name, secret in secrets.items():
        search, masks = explored(secret, any_play=False)
        for states in final_sets(search):
            # Only a guess that can give every mask of the set is worth trying.
            for name in set.intersection(*(givers[masks[state]] for state in states)):
                pair = (secret.machine, masks), (guesses[name].machine, masks_of[name])
                alike = (own for own, mask in masks_of[name].items() if mask == masks[states[0]])
                if any(always_agree(*pair, (states[0], own)) for own in alike):
                    found.add((name, secret_name))
    return found


def explored(rule, any_play):
    """The search, and each state's mask. With `any_play`, the layout may be any other rule's."""
    search = Exploration(rule.machine, Layout(), Budget(), any_play)
    masks = {search.states[number]: mask for number, (mask,) in search}
    assert search.complete
    return search, masks


def final_sets(search):
    origins, targets, _ = search.moves()
    graph = coo_array((np.ones(len(origins)), (origins, targets)), (len(search.states),) * 2)
    _, parts = connected_components(graph, connection="strong")
    left = parts[origins][parts[origins] != parts[targets]]
    for part in set(parts) - set(left):
        yield [search.states[number] for number in np.flatnonzero(parts == part)]


def always_agree(secret, guess, start):
    (one, one_masks), (other, other_masks) = secret, guess
    kinds = [a & b for a in one.classes for b in other.classes if a & b]
    seen, waiting = {start}, deque([start])
    while waiting:
        a, b = waiting.popleft()
        mask = one_masks[a]
        events = [ACCEPTED[(kind & mask).bit_length() - 1] for kind in kinds if kind & mask]
        for event in events if mask == ALL else [*events, REFUSED[0]]:
            after = one.step(a, event), other.step(b, event)
            if one_masks[after[0]] != other_masks[after[1]]:
                return False
            if after not in seen:
                seen.add(after)
                waiting.append(after)
    return True
