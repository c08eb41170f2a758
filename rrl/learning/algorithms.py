"""The training algorithms by name. Each is imported only when it is chosen."""

ALGORITHMS = {
    "gradient": "rrl.learning.gradient.learner:Gradient",
    "q-rrl": "rrl.learning.classic.q_rrl:QRrl",
    "p-rrl": "rrl.learning.classic.p_rrl:PRrl",
    "tg": "rrl.learning.classic.q_tg:QTg",
    "p-tg": "rrl.learning.classic.p_tg:PTg",
    "tabular": "rrl.learning.classic.tabular:Tabular",
}
