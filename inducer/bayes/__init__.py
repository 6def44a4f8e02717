"""The default learner: Bayes's rule over the rules of the weighted grammar.

    posterior(rule) ∝ prior(rule) × likelihood(rule)

    prior       the chance that the grammar derives the rule, so a short rule is a likely one
    likelihood  (1 − noise) ** verdicts that it gets right × noise ** verdicts that it gets wrong

With no noise, a rule that gets one verdict wrong is out. Here is all of that, for three rules:

>>> layout = Layout.parse("5H 9H [3S] 2D")
>>> prior = {"card is red": 0.4, "card.color == last.color": 0.4, "card is hearts": 0.2}
>>> likelihood = {text: not parse_rule(text).contradictions(layout) for text in prior}
>>> total = sum(prior[text] * likelihood[text] for text in prior)
>>> {text: prior[text] * likelihood[text] / total for text in prior}
{'card is red': 0.5, 'card.color == last.color': 0.5, 'card is hearts': 0.0}

The two that are left agree on every line from here, so the learner gives them as one hypothesis:

>>> print(make_learner("bayes").hypotheses(layout, 1)[0].rule)
card is red

The grammar has far too many rules to judge one by one, and the rest of this package is about that.
Read it in this order:

    the model    learner, posterior        the answers; prior, likelihood and posterior
                 fitting                   search, test, and search again
                 planning, novelty         which card to play
                 naming, nearest           what to tell a person
    the search   search                    its stages
                 plays, screening          tests as bits; which of them are worth a closer look
                 choices, tables,          rules of each form, filled from a `shortlist`
                 free_sets                 by `sampling`
                 draws, evidence           what it finds; what it is given
    the grammar  claims, forms             tests as number × predicate; whole rules
                 catalogue                 all of them as arrays, from `derivations` by `merging`,
                                           and kept in the `cache`

docs/explanation/bayes.md has the method and its limits.
"""
