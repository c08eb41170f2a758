"""The training algorithms by name. Each is imported only when it is chosen."""

ALGORITHMS = {
    "auto": "rrl.learners.auto:Auto",
    "gradient": "rrl.learners.gradient.learner:Gradient",
    "q-rrl": "rrl.learners.qlearning.q_rrl:QRrl",
    "p-rrl": "rrl.learners.qlearning.p_rrl:PRrl",
    "tg": "rrl.learners.qlearning.q_tg:QTg",
    "p-tg": "rrl.learners.qlearning.p_tg:PTg",
    "tabular": "rrl.learners.qlearning.tabular:Tabular",
}
