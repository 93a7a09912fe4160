"""Read `nn.Sequential(...)` source, or its printout. The text is parsed into a syntax tree and never run."""

import ast
import operator
import re
import textwrap
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from cnnviz.errors import UserError
from cnnviz.i18n import _
from cnnviz.shapes import layers, modules, sizes
from cnnviz.shapes.analysis import analyse
from cnnviz.shapes.layers import Layer, Network
from cnnviz.shapes.sizes import MAX_SIZE, Shape

_ARITHMETIC: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: operator.floordiv,
}
_TYPOGRAPHY = str.maketrans("‘’“”\u00a0\u202f", "''\"\"  ", "\ufeff\u200b")
_PRINTED_NAME = re.compile(r"(?<!\w)\(\w+\): ")
_UNQUOTED = ("same", "valid", "reflect", "replicate", "circular")  # as printouts give them
_USUAL_SIDES = (224, 32, 28, 227, 64, 128, 256, 96, 48, 299, 512)


def parse(text: str, shape: Shape | None = None) -> Network:
    """Without `shape`, the input is that of a `torch.zeros(1, …)` in the text, or a usual size that fits."""
    reader = _Reader()
    try:
        chain = reader.read(ast.parse(_as_source(text)))
    except SyntaxError as error:
        raise UserError(_("Line {line}: {reason}").format(line=error.lineno or 1, reason=f"{error.msg}.")) from error
    except UnicodeError as error:
        raise UserError(_("This text holds characters that Python source cannot.")) from error
    except (RecursionError, MemoryError) as error:
        raise UserError(_("This text is nested too deeply.")) from error
    shape = shape or reader.example or _guess_input(chain, reader.directions)
    if reader.directions and len(shape) != reader.directions + 1:
        raise UserError(
            _("These layers are {count}D, so the input needs {count} sizes and then its channels.").format(
                count=reader.directions
            )
        )
    return Network(shape, chain)


def _as_source(text: str) -> str:
    text = re.sub(r"^[ \t]*(>>>|\.\.\.) ?", "", text.translate(_TYPOGRAPHY), flags=re.MULTILINE)
    if _PRINTED_NAME.search(text):
        text = re.sub(r"\((\s*),", r"(\1", _PRINTED_NAME.sub(",", text))
    return textwrap.dedent(text.replace("\r\n", "\n")).lstrip(" \t")


def _guess_input(chain: tuple[Layer, ...], directions: int) -> Shape:
    first = next((layer for layer in chain if isinstance(layer, layers.Weighted) and layer.inputs), None)
    if isinstance(first, layers.Dense) and not directions:
        return (first.inputs,)
    channels = (3, 1) if first is None or isinstance(first, layers.Dense) else (first.inputs,)
    guesses = [(*(side,) * (directions or 2), count) for side in _USUAL_SIDES for count in channels]
    return next((guess for guess in guesses if not analyse(Network(guess, chain)).broken), guesses[0])


def _refusal(node: ast.AST, reason: str) -> UserError:
    return UserError(_("Line {line}: {reason}").format(line=getattr(node, "lineno", 1), reason=reason))


def _flat(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


class _Reader:
    """Gives each expression a value: a number, a word, a tuple of them, or a list of layers."""

    def __init__(self) -> None:
        self.directions = 0
        self.example: Shape | None = None
        self._names: dict[str, Any] = {}

    def read(self, module: ast.Module) -> tuple[Layer, ...]:
        assigned: list[list[Layer]] = []
        loose: list[Layer] = []  # an unnamed Sequential, or layers pasted without one
        for statement in module.body:
            if isinstance(statement, ast.Import | ast.ImportFrom) or self._is_aside(statement):
                continue
            if not isinstance(statement, ast.Assign | ast.Expr):
                reason = _("Paste only the nn.Sequential(...). For a class of your own, export an ONNX file.")
                raise _refusal(statement, reason)
            value = self._value(statement.value)
            if isinstance(statement, ast.Assign):
                self._names |= {ast.unparse(target): value for target in statement.targets}
                assigned += [value] if isinstance(value, list) else []
            elif isinstance(value, list):
                loose = self._sequence(statement.value, [loose, value])
        chain = loose or (assigned[-1] if assigned else [])
        if not chain:
            raise UserError(_("There are no layers here. Paste nn.Sequential(...) or its printout."))
        if {id(layer) for part in assigned for layer in part} - set(map(id, chain)):
            raise UserError(_("There are several networks here. Join them in one nn.Sequential(...), in order."))
        return _with_sharing(chain)

    def _is_aside(self, statement: ast.stmt) -> bool:
        """A print, a use of the model, the choice of a device, or an example input, whose shape is noted."""
        call = getattr(statement, "value", None)
        name = ast.unparse(call.func) if isinstance(call, ast.Call) else ""
        if isinstance(call, ast.Call) and name in ("torch.zeros", "torch.ones", "torch.rand", "torch.randn"):
            given = [self._value(argument) for argument in call.args]
            shape = given[0] if len(given) == 1 and isinstance(given[0], tuple) else tuple(given)
            self.example = sizes.checked_input((*shape[2:], *shape[1:2]))
            return True
        if isinstance(statement, ast.Assign) and ast.unparse(statement.targets[0]) == "device":
            return True
        return name in ("print", "summary", "torchinfo.summary", "torch.manual_seed", *self._names)

    def _value(self, node: ast.expr) -> Any:
        match node:
            case ast.Constant(value=value) if not isinstance(value, int) or abs(value) <= MAX_SIZE:
                return value
            case ast.Name() | ast.Attribute() if ast.unparse(node) in self._names:
                return self._names[ast.unparse(node)]
            case ast.Name(id=word) if word in _UNQUOTED:
                return word
            case ast.Name(id=name):
                raise _refusal(node, _("“{name}” has no value here. Put the number in.").format(name=name[:40]))
            case ast.Starred(value=inner):
                return self._value(inner)
            case ast.Tuple() | ast.List():
                return self._sequence(node, [self._value(item) for item in node.elts])
            case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int() | float() as number)):
                return -number
            case ast.BinOp() if type(node.op) in _ARITHMETIC:
                return self._arithmetic(node, self._value(node.left), self._value(node.right))
            case ast.Call():
                return self._call(node)
        raise _refusal(node, _("Only layers, numbers and + − * // can be read, because the text is never run."))

    def _sequence(self, node: ast.expr, items: list[Any]) -> Any:
        if not any(isinstance(item, list) for item in items):
            if len(items) > 5 or any(isinstance(item, tuple) for item in items):
                raise _refusal(node, _("This is not a size."))
            return tuple(items)
        chain = [layer for item in items for layer in _flat(item) if isinstance(layer, Layer)]  # without their names
        layers.check_length(len(chain))
        return chain

    def _arithmetic(self, node: ast.BinOp, left: Any, right: Any) -> Any:
        if isinstance(left, list) and isinstance(right, list) and isinstance(node.op, ast.Add):
            return self._sequence(node, [left, right])
        if isinstance(left, list) and type(right) is int and isinstance(node.op, ast.Mult):
            layers.check_length(len(left) * right)
            return left * right
        if type(left) is int and type(right) is int and (right or not isinstance(node.op, ast.FloorDiv)):
            result = _ARITHMETIC[type(node.op)](left, right)
            if abs(result) <= MAX_SIZE:
                return result
        raise _refusal(node, _("This must give a whole number up to {most:,}.").format(most=MAX_SIZE))

    def _call(self, node: ast.Call) -> list[Layer]:
        name = getattr(node.func, "attr", getattr(node.func, "id", ""))
        if isinstance(node.func, ast.Attribute) and name in ("to", "cuda", "cpu", "eval", "train"):
            return _flat(self._value(node.func.value))
        if name not in ("Sequential", "OrderedDict") and not modules.known(name):
            reason = _("“{name}” is not a layer that can be read from text. Give a name or an ONNX file instead.")
            raise _refusal(node, reason.format(name=name[:40]))
        arguments = [self._value(argument) for argument in node.args]
        keywords = {str(k.arg): self._value(k.value) for k in node.keywords if k.arg not in ("device", "dtype")}
        if name in ("Sequential", "OrderedDict"):
            parts = [*arguments, *keywords.values()]
            if not all(isinstance(part, list) for part in parts):
                raise _refusal(node, _("A Sequential holds only layers."))
            return list(self._sequence(node, parts))
        try:
            made, directions = modules.read(name, arguments, keywords)
        except UserError as error:
            raise _refusal(node, f"{name}: {error}") from error
        if directions and self.directions not in (0, directions):
            raise _refusal(node, _("Layers for 1D, 2D and 3D cannot be mixed."))
        self.directions = directions or self.directions
        return made


def _with_sharing(chain: list[Layer]) -> tuple[Layer, ...]:
    """One object in several places is one set of weights."""
    layers.check_length(len(chain))
    identities = [id(layer) for layer in chain]
    return tuple(
        replace(layer, shared=str(identities.index(id(layer)) + 1))
        if isinstance(layer, layers.Weighted) and identities.count(id(layer)) > 1
        else layer
        for layer in chain
    )
