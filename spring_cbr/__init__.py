"""The public Python interface. What is named here keeps working in later releases; see docs/python.md."""

import spring_cbr._packages
import spring_cbr._registration  # noqa: F401

# isort: split
from bridge.batches.collection import Collected
from bridge.matches.policies import with_arguments
from bridge.matches.result import MatchResult
from bridge.tournaments.run import EvaluationResult
from bridge.training.run import TrainingResult
from casebase.domain.errors import UserError
from casebase.domain.outcomes import Goal, Outcome
from casebase.domain.parameters import PARAMETERS, Strategy
from casebase.domain.recording import Decision
from casebase.policies.base import Choice, Context, Policy, Situation
from spring_cbr.data import CaseBase, Recording, load_casebase, load_recording
from spring_cbr.folders import Recordings, load_recordings
from spring_cbr.gathering import build, collect, reproduce
from spring_cbr.matches import evaluate, play, play_mock, train
from spring_cbr.stepping import Match

__all__ = [
    "PARAMETERS",
    "CaseBase",
    "Choice",
    "Collected",
    "Context",
    "Decision",
    "EvaluationResult",
    "Goal",
    "Match",
    "MatchResult",
    "Outcome",
    "Policy",
    "Recording",
    "Recordings",
    "Situation",
    "Strategy",
    "TrainingResult",
    "UserError",
    "build",
    "collect",
    "evaluate",
    "load_casebase",
    "load_recording",
    "load_recordings",
    "play",
    "play_mock",
    "reproduce",
    "train",
    "with_arguments",
]
