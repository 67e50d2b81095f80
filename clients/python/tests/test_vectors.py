"""Runs clients/vectors.json, whose format docs/clients.md describes."""

import json
import os
import unittest
from pathlib import Path

from afterword import AfterwordError, Client

VECTORS = json.loads((Path(__file__).parents[2] / "vectors.json").read_text(encoding="utf-8"))


def is_variable(value):
    return isinstance(value, str) and value.startswith("$")


def fill(value, variables):
    if isinstance(value, dict):
        return {name: fill(inner, variables) for name, inner in value.items()}
    if isinstance(value, list):
        return [fill(inner, variables) for inner in value]
    return variables[value] if is_variable(value) else value


def perform(step, project, variables):
    options = {
        "url": os.environ["AFTERWORD_STORE"] + (f"/faults/{step['faults']}" if "faults" in step else ""),
        "token": os.environ["AFTERWORD_TOKEN"],
        "project": project,
        "patience": step.get("patience", 60),
        "timeout": step.get("timeout", 60),
    }
    client = Client(**options | fill(step.get("client", {}), variables))
    client = client.scoped(**fill(step.get("scope", {}), variables))
    request = fill(step.get("request", {}), variables)
    if "call" in step:
        return client.call(step["call"], request)
    if "key" in step:
        request["idempotency_key"] = step["key"]
    return getattr(client, step["method"])(**request)


class Vectors(unittest.TestCase):
    def test_scenarios(self):
        for name, steps in VECTORS.items():
            variables = {"$READ_TOKEN": os.environ["READ_TOKEN"]}
            for step in steps:
                with self.subTest(name, step=step):
                    self.check(step, name, variables)

    def check(self, step, project, variables):
        if expected := step.get("error"):
            with self.assertRaises(AfterwordError) as raised:
                perform(step, project, variables)
            error = raised.exception
            self.assertEqual((error.code, error.status), (expected["code"], expected["status"]), error)
            self.assertIn(expected.get("says", ""), error.message)
            return
        response = perform(step, project, variables)
        self.assert_holds(response, step.get("expect", {}), variables)
        if "says" in step:
            self.assertIn(step["says"], response["text"])

    def assert_holds(self, actual, expected, variables):
        if isinstance(expected, dict):
            for name, inner in expected.items():
                self.assert_holds(actual[name], inner, variables)
        elif isinstance(expected, list):
            self.assertEqual(len(actual), len(expected), actual)
            for got, inner in zip(actual, expected, strict=True):
                self.assert_holds(got, inner, variables)
        else:
            self.assertEqual(actual, variables.setdefault(expected, actual) if is_variable(expected) else expected)
