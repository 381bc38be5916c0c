"""The public Python interface. What is named here keeps working in later releases; see docs/python.md."""

from bridge.evaluation.run import EvaluationResult
from bridge.matches.result import MatchResult
from casebase.errors import UserError
from casebase.outcomes import Goal, Outcome
from casebase.parameters import PARAMETERS, Strategy
from casebase.policies.base import Choice, Context, Policy, Situation
from casebase.recording.model import Decision
from spring_cbr.data import CaseBase, Recording, load_casebase, load_recording
from spring_cbr.matches import evaluate, play, play_mock

__all__ = [
    "PARAMETERS",
    "CaseBase",
    "Choice",
    "Context",
    "Decision",
    "EvaluationResult",
    "Goal",
    "MatchResult",
    "Outcome",
    "Policy",
    "Recording",
    "Situation",
    "Strategy",
    "UserError",
    "evaluate",
    "load_casebase",
    "load_recording",
    "play",
    "play_mock",
]
