import math
import os
import pickle
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import PureWindowsPath
from unittest import mock

from afterword import AfterwordError, Client


class PythonClient(unittest.TestCase):
    def setUp(self):
        self.memory = Client.from_env(project=self.id())

    def test_threads_share_a_client(self):
        with ThreadPoolExecutor(8) as pool:
            numbers = pool.map(lambda n: self.memory.append_journal(f"Line {n}")["entry"]["id"], range(24))
        self.assertEqual(sorted(numbers), list(range(1, 25)))

    def test_a_scope_comes_from_the_environment_and_can_be_cleared(self):
        with mock.patch.dict(os.environ, AFTERWORD_WORKER="w1"):
            worker = Client.from_env(project=self.id())
        self.assertNotIn("worker", worker.scoped(worker=None).remember("For everyone")["note"])
        self.assertEqual(worker.remember("A private hunch")["note"]["worker"], "w1")

    def test_a_task_by_position_and_files_as_paths(self):
        self.memory.remember("Round once", files=[PureWindowsPath("src\\money.py")])
        self.assertEqual(self.memory.start_run("Fix src/money.py")["run"]["task"], "Fix src/money.py")
        self.assertIn("Round once", self.memory.brief("Fix src/money.py")["text"])

    def test_a_token_that_was_never_set(self):
        with self.assertRaisesRegex(AfterwordError, "a token is needed"):
            Client(os.environ["AFTERWORD_STORE"], os.environ.get("NO_SUCH_VARIABLE")).list()

    def test_a_store_that_is_no_server(self):
        with (
            mock.patch.dict(os.environ, AFTERWORD_STORE="afterword.db"),
            self.assertRaisesRegex(AfterwordError, "AFTERWORD_STORE"),
        ):
            Client.from_env()

    def test_a_misspelt_scope(self):
        with self.assertRaisesRegex(TypeError, "projcet"):
            self.memory.scoped(projcet="api")

    def test_what_cannot_be_sent(self):
        for request in ({"value": math.nan}, {"tags": {"a set"}}, {"text": "x" * (32 << 20)}):
            with self.assertRaises(AfterwordError) as raised:
                self.memory.call("remember", request)
            self.assertEqual((raised.exception.code, raised.exception.status), ("invalid", None))

    def test_an_error_crosses_processes(self):
        error = pickle.loads(pickle.dumps(AfterwordError("conflict", "it has stopped", 409)))
        self.assertEqual((str(error), error.status), ("conflict: it has stopped", 409))
