"""PDDL domains and tasks as ordinary problem folders, and episodes as plans."""

from rrl.importers.pddl.folder import import_problem
from rrl.importers.pddl.translation import GroundAction, Plan, TranslatedTask, translate_task

__all__ = ["GroundAction", "Plan", "TranslatedTask", "import_problem", "translate_task"]
