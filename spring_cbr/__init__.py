"""The public Python interface. What is named here keeps working in later releases; see docs/python.md."""

import spring_cbr._on_import  # noqa: F401

# isort: split
from bridge.experiments.collect import Collected
from bridge.experiments.results import BranchResult, EvaluationResult, RatingResult
from bridge.experiments.train.schedule import TrainingResult
from bridge.match.policies import with_arguments
from bridge.match.sessions import MatchResult
from casebase.domain.errors import UserError
from casebase.domain.outcomes import Goal, Outcome
from casebase.domain.parameters import PARAMETERS, Strategy
from casebase.domain.recording import Decision
from casebase.policies.base import Choice, Context, Policy, Situation
from casebase.policies.paper import Paper
from casebase.policies.pooled.policy import Pooled
from spring_cbr.commands import branch, build, collect, evaluate, play, play_mock, rate, reproduce, train
from spring_cbr.data import CaseBase, Recording, Recordings, load_casebase, load_recording, load_recordings
from spring_cbr.stepping import Match

__all__ = [
    "PARAMETERS",
    "BranchResult",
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
    "Paper",
    "Policy",
    "Pooled",
    "RatingResult",
    "Recording",
    "Recordings",
    "Situation",
    "Strategy",
    "TrainingResult",
    "UserError",
    "branch",
    "build",
    "collect",
    "evaluate",
    "load_casebase",
    "load_recording",
    "load_recordings",
    "play",
    "play_mock",
    "rate",
    "reproduce",
    "train",
    "with_arguments",
]
