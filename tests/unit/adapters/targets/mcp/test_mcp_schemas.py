"""Whatever JSON schema a server writes gives a working form, tool and check."""

import pytest

from okayed.adapters.targets.mcp.arguments import misfit, model_for
from okayed.adapters.targets.mcp.tools import RemoteTool
from okayed.bot.agent.schemas import schema_of
from okayed.bot.cards.forms import arguments_from, inputs_for

TREE = {"type": "object", "properties": {"more": {"type": "array", "items": {"$ref": "#"}}}}
LINES = {"type": "array", "items": {"type": "object", "properties": {"a": {}, "quantity": {}}}}
DOUBLING = {
    f"d{n}": {"properties": {k: {"$ref": f"#/$defs/d{n + 1}"} for k in "ab"}} for n in range(40)
} | {"d40": {}}


def tool_taking(field, **more):
    return RemoteTool("t", "", {"type": "object", "properties": {"x": field}, **more})


@pytest.mark.parametrize(
    ("tool", "value"),
    [
        (tool_taking(True), "text"),
        (tool_taking({"type": ["string", "null"]}), "text"),
        (tool_taking({"$ref": "#/definitions/n"}, definitions={"n": {"type": "integer"}}), 3),
        (tool_taking(TREE), {"more": []}),
        (tool_taking(LINES), [{"quantity": 0}]),
        (tool_taking({"enum": ["a", "b"]}), "b"),
        (tool_taking({"$ref": "#/$defs/d0", "type": "object"}, **{"$defs": DOUBLING}), {"a": 1}),
    ],
)
def test_an_mcp_form_gives_back_what_it_was_filled_with(tool, value):
    model = model_for(tool, {})
    (shown,) = inputs_for(model, {"x": value}, labels={})

    typed = arguments_from(model, {}, {shown.name: shown.value})

    assert model.model_validate(typed).root == {"x": value}
    assert list(schema_of(model)["properties"]) == ["x"]


@pytest.mark.parametrize(
    ("field", "value", "problem"),
    [
        ({"type": "integer"}, True, "x: True is not of type 'integer'"),
        ({"type": "number"}, float("nan"), "not finite"),
        ({"type": "nonsense"}, 1, "can't be used"),
        ({"$ref": "#/$defs/absent"}, 1, "can't be used"),
    ],
)
def test_mcp_arguments_that_do_not_fit_are_refused(field, value, problem):
    assert problem in str(misfit(tool_taking(field), {"x": value}))


def test_a_reference_in_an_mcp_schema_is_never_fetched(tmp_path):
    (tmp_path / "anything.json").write_text("{}")
    tool = tool_taking({"$ref": (tmp_path / "anything.json").as_uri()})
    assert "can't be used" in str(misfit(tool, {"x": 1}))


def test_a_fixed_mcp_argument_is_neither_offered_nor_accepted():
    model = model_for(tool_taking({"type": "string"}, required=["x"]), {"x": "site"})

    assert schema_of(model)["properties"] == {}
    assert model.model_validate({}).root == {}
    with pytest.raises(ValueError, match="x: is fixed"):
        model.model_validate({"x": "elsewhere"})
