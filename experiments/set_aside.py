"""The third of the published rules with no dead ends that was left out while bayes was tuned.

They were picked by a hash. Their wording was known; their results were not.
"""

SET_ASIDE = {
    "published/alternate_honors",
    "published/alternate_primes",
    "published/change_suit",
    "published/closed_loops",
    "published/color_from_three_back",
    "published/down_then_jump",
    "published/either_side_of_nine",
    "published/even_ranks",
    "published/face_after_suit_pair",
    "published/heart_after_spade",
    "published/hearts_and_spades",
    "published/higher_or_ace",
    "published/last_rank_or_earlier_suit",
    "published/low_and_high",
    "published/odd_or_red",
    "published/parity_loop_of_eight",
    "published/parity_of_the_reds",
    "published/points_never_rise",
    "published/rank_keeps_step",
    "published/rank_names_its_suit",
    "published/rank_or_color_not_both",
    "published/rarest_suit",
    "published/red_after_odd",
    "published/same_color",
    "published/small_product",
    "published/suit_loop_of_eight",
    "published/two_apart",
    "published/two_tests_of_three",
}
