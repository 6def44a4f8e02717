"""Facts from Hugging Face's Eleusis LLM benchmark (MIT licence), as held in the fork
Whamp/eleusis-llm-benchmark at commit 2224118. The Qwen result is that fork's own run."""

from typing import NamedTuple

GAME, DEALS = "solo", 3

# The seed of each rule's first deal; the other deals take the numbers after it.
FIRST_SEEDS = {
    "benchmark/alternating_colors": 401830267,
    "benchmark/alternating_face_number": 837406084,
    "benchmark/alternating_groups": 1090684403,
    "benchmark/black_face_cards": 1177824293,
    "benchmark/cyclic_suit_order": 687353855,
    "benchmark/different_suit": 82487922,
    "benchmark/different_suit_same_color": 3978652466,
    "benchmark/even_ranks_only": 3991486048,
    "benchmark/face_card_imposes_suit": 2368408420,
    "benchmark/face_cards_only": 3086841712,
    "benchmark/face_cards_red_number_cards_black": 1223659540,
    "benchmark/no_spades": 3522207751,
    "benchmark/only_aces": 1750743693,
    "benchmark/only_red_cards": 2113998243,
    "benchmark/opposite_parity": 3819063821,
    "benchmark/paired_ranks_distinct": 3597391731,
    "benchmark/paired_suits_alternating": 705402347,
    "benchmark/prime_ranks_only": 2863803616,
    "benchmark/rank_non_decreasing_start_ace": 3211319064,
    "benchmark/ranks_five_to_nine": 2774731273,
    "benchmark/ranks_one_to_seven": 1359679266,
    "benchmark/red_rank_up_to_seven": 3649017083,
    "benchmark/red_up_black_down": 3137592899,
    "benchmark/share_color_or_parity": 1716672005,
    "benchmark/spades_and_diamonds_only": 784747733,
    "benchmark/spades_only": 1220911534,
}


class Result(NamedTuple):
    player: str
    mean_score: float
    solved: float  # the share of deals won while a win could still score
    seconds_per_turn: float


RESULTS = [
    Result("Claude Opus 4.5", 16.97, 0.833, 114.2),
    Result("Kimi K2", 16.18, 0.769, 126.5),
    Result("Glm 4.7", 15.64, 0.744, 461.7),
    Result("Grok 4 1 Fast Reasoning", 15.15, 0.718, 151.4),
    Result("Qwen3.5 27B Gptq Int4", 15.13, 0.756, 320.3),
    Result("Gpt 5.2 High", 15.05, 0.949, 61.5),
    Result("Gemini 3 Flash Preview High", 14.05, 0.731, 101.8),
    Result("Gpt 5 Mini Medium", 13.49, 0.705, 50.2),
    Result("Deepseek R1", 13.28, 0.641, 194.3),
    Result("Gemini 3 Flash Preview Low", 13.13, 0.705, 10.5),
    Result("Gpt Oss 120B", 12.87, 0.679, 23.7),
    Result("Gpt Oss 20B", 11.88, 0.59, 64.2),
    Result("Claude Haiku 4.5", 11.46, 0.564, 68.1),
]
