"""Invented tests: a small grammar over a problem's facts, after description-logic features in generalised planning."""
