"""Prints the exact optimal return of Gymnasium's Blackjack-v1: an endless deck, and a natural beats any other 21."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product

CARDS = {card: Fraction(4 if card == 10 else 1, 13) for card in range(1, 11)}
BUST = 0  # as a rank, below every total

Hand = tuple[int, bool]  # the sum with aces as 1, and whether there is an ace


def add(hand: Hand, card: int) -> Hand:
    return hand[0] + card, hand[1] or card == 1


def rank(hand: Hand) -> int:
    low, ace = hand
    return BUST if low > 21 else low + 10 if ace and low <= 11 else low


@cache
def dealer_ranks(hand: Hand) -> dict[int, Fraction]:
    if not BUST < rank(hand) < 17:
        return {rank(hand): Fraction(1)}
    chances: Counter[int] = Counter()
    for card, chance in CARDS.items():
        chances.update({end: chance * its for end, its in dealer_ranks(add(hand, card)).items()})
    return chances


@cache
def best_return(hand: Hand, shown: int) -> Fraction:
    own = rank(hand)
    if own == BUST:
        return Fraction(-1)
    stick = sum(chance * ((own > end) - (own < end)) for end, chance in dealer_ranks(add((0, False), shown)).items())
    return max(stick, sum(chance * best_return(add(hand, card), shown) for card, chance in CARDS.items()))


def optimal_return() -> float:
    total = Fraction(0)
    for first, second, shown in product(CARDS, repeat=3):
        natural = {first, second} == {1, 10}
        # Only the dealer's own natural ties with one.
        tie = CARDS[11 - shown] if shown in (1, 10) else 0
        value = 1 - tie if natural else best_return(add(add((0, False), first), second), shown)
        total += CARDS[first] * CARDS[second] * CARDS[shown] * value
    return float(total)


if __name__ == "__main__":
    print(f"{optimal_return():.4f}")
