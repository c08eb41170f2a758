"""Gymnasium's Blackjack as facts."""

ACTIONS = ["stick", "hit"]


def facts(observation: tuple[int, int, int]) -> list[object]:
    total, dealer, usable_ace = observation
    # As 11, the ace lies beside the other strong cards, so one threshold takes them all.
    shown = [("total", total), ("dealer", 11 if dealer == 1 else dealer)]
    return [*shown, "usable_ace"] if usable_ace else [*shown]
