"""The two ends of the shim under test: the fake engine's process, and a service that a test speaks for."""

import os
import queue
import subprocess
import threading
import time

import msgpack
import zmq

from bridge.protocol_constants import PROTOCOL_VERSION, SOCKET_FOLDER_VARIABLE
from bridge.service import protocol
from casebase.domain.clock import OBSERVATION_INTERVAL
from tests.addresses import private_address

DEADLINE = 60  # seconds; only a failing test ever waits this long
PATIENT = 2 * 1000 * DEADLINE  # as wait_ms
CHIEF, MINE, TANK = 1, 2, 4  # unit types in fake_world.cpp


class FakeEngine:
    """Teams 0 and 1 each start with a chief, whose id is 10 and 11."""

    def __init__(self, products, errors):
        self._errors = errors
        program = [products / "fake_engine", products / "libSkirmishAI.so"]
        with errors.open("w") as sink:
            self._process = subprocess.Popen(
                [products / "launch", str(os.getpid()), *program],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=sink,
                env=os.environ | {SOCKET_FOLDER_VARIABLE: str(errors.with_name("s"))},
                text=True,
                errors="replace",
            )
        self._lines = queue.SimpleQueue()
        self._reader = threading.Thread(target=self._read)
        self._reader.start()
        self._owed = 0
        self._log = []
        self.frame = -1
        self.place(10, CHIEF, 0, 100, 200)
        self.place(11, CHIEF, 1, 1900, 800)

    def tell(self, *words):
        """Returns at once, so that the test can answer for the service meanwhile."""
        print(*words, file=self._process.stdin, flush=True)
        self._owed += 1

    def place(self, id, kind, team, x, z, health=1.0, built=1):
        self.tell("unit", id, kind, team, x, z, health, built)

    def join(self, team=0, **options):
        for key, value in options.items():
            self.tell("option", team, key, value)
        self.tell("join", team, 10 + team)

    def run(self, frame):
        self.frame = frame
        self.tell("run", frame)

    def signal(self, number):
        self._process.send_signal(number)

    def log(self, team=0):
        """Waits until every command has been carried out."""
        while self._owed:
            line = self._lines.get(timeout=DEADLINE)
            assert line is not None, self._errors.read_text()
            self._owed -= line == "done"
            self._log.append(line)
        prefix = f"{team} [spring-cbr] "
        return [line.removeprefix(prefix) for line in self._log if line.startswith(prefix)]

    def orders(self, team=0):
        """The planner's, each as a unit and a command."""
        self.log()
        return [tuple(map(int, line.split()[2:])) for line in self._log if line.startswith(f"{team} order ")]

    def shown(self, team=0):
        self.log()
        return [line.removeprefix(f"{team}  ") for line in self._log if line.startswith(f"{team}  ")]

    def changes(self, team=0):
        """Each parameter change, with the frame in which the hosted AI first played with it."""
        rows = (line.split() for line in self.log(team) if line.startswith("plays "))
        return [(int(frame), name, float(value)) for _, frame, name, value in rows]

    def run_until(self, condition, serve):
        """For a shim that does not wait: which observation brings the answer depends on the machine."""
        deadline = time.monotonic() + DEADLINE
        while not condition():
            assert time.monotonic() < deadline, self.log()
            self.run(self.frame + OBSERVATION_INTERVAL)
            self.log()
            while serve(0.02):
                pass

    def close(self):
        """A sanitizer's report fails the test here, and so does a hosted AI that saw an enemy."""
        try:
            assert "sees through the fog" not in self.log(0) + self.log(1)
            self._process.stdin.close()
            assert self._process.wait(DEADLINE) == 0, self._errors.read_text()
        finally:
            self._process.kill()
            self._reader.join()
            self._process.__exit__(None, None, None)

    def _read(self):
        for line in self._process.stdout:
            self._lines.put(line.rstrip("\n"))
        self._lines.put(None)


def _asked(kind, frame):
    return {"type": kind, "version": PROTOCOL_VERSION, "frame": frame}


class ScriptedService:
    def __init__(self):
        self.address = private_address()
        self._context = zmq.Context()
        self._socket = self._context.socket(zmq.ROUTER)
        self._socket.router_handover = 1
        self._socket.bind(self.address)
        self.client = None  # the sender of the latest message

    def receive(self, timeout):
        if not self._socket.poll(1000 * timeout):
            return None
        self.client, payload = self._socket.recv_multipart()
        return msgpack.unpackb(payload)

    def expect(self, kind, frame):
        message = self.receive(DEADLINE)
        assert message, f"no {kind} came"
        assert (message["type"], message["frame"]) == (kind, frame)
        return message

    def send(self, payload):
        self._socket.send_multipart([self.client, payload])

    def welcome(self, frame=0, **parameters):
        self.send(protocol.answer(_asked("hello", frame), parameters))

    def reply(self, frame, **parameters):
        self.send(protocol.answer(_asked("observation", frame), parameters))

    def refuse(self, frame, reason):
        self.send(protocol.refuse(_asked("observation", frame), protocol.Refusal("malformed", reason)))

    def close(self):
        self._context.destroy(linger=0)
