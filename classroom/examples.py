"""The authors' list of words: what each is for, and a whole rule that uses it."""

EXAMPLES: dict[str, list[tuple[str, str]]] = {
    "English": [
        ("colours and suits", "the card must be a heart or a spade"),
        ("odd, even, prime", "the card must be odd"),
        ("face cards", "no face cards"),
        ("ranks", "the rank must be from 4 to 10"),
        ("multiples", "the rank is a multiple of 3"),
        ("different", "must be a different suit from the last card"),
        ("same, or", "same suit or same number as the last card"),
        ("higher, lower", "higher than the last card or an ace"),
        ("near", "at most 3 ranks from the last card"),
        ("patterns", "goes red black red black"),
        ("alternate", "odd and even alternate"),
        ("if, otherwise", "if the last card is even, play a red card, otherwise play a black card"),
        ("places", "every second card must be red"),
    ],
    "The rule language": [
        ("card, last", "card.color != last.color"),
        ("starter, line[-2]", "card.suit == starter.suit or card.suit == line[-2].suit"),
        ("is", "card is hearts, spades or a king"),
        ("in, {…}", "card.rank in {A, 7, J..K}"),
        ("and, or, xor, not", "card is red xor last is odd"),
        ("unless", "card.suit == last.suit unless card is 8"),
        ("if, then, else", "if last is even then card is red else card is black"),
        ("position", "if position is even then card is face"),
        ("previous", "if previous is refused then card is hearts else card is odd"),
        ("mod, div", "(card.rank - last.rank) mod 13 in {1..3}"),
        ("abs", "abs(card.rank - last.rank) <= 3"),
        ("gcd", "gcd(card.rank, last.rank) == 1"),
        ("next", "card.suit == next(last.suit)"),
        ("aces high", "aces high; card.rank >= 10"),
        ("count, sum, any, all", "card.parity == count(red).parity"),
        ("in last 3", "card.rank not in last 3"),
        ("run", "card.color == last.color unless run(color) >= 2"),
        ("line repeats", "line repeats [red, black, black]"),
        ("let", "let low = rank <= 7\ncard is low xor last is low"),
        ("starter:", "starter: card is ace\ncard.parity != last.parity"),
    ],
    "Python": [
        ("an expression", "not mainline or card.color != mainline[-1].color"),
        (
            "a function's body",
            "if not mainline:\n"
            "    return True\n"
            "last = mainline[-1]\n"
            "if last.rank > 10:\n"
            '    return card.color == "red"\n'
            "return card.rank > last.rank",
        ),
    ],
}
