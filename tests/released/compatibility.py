"""What a later release may not do to an earlier one's surface or replies. It may always add."""

import math

_LOWER_BOUNDS = ("minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties")
_UPPER_BOUNDS = ("maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties")


def breaks(then, now):
    """Return a sentence for each break between two versions of one part of the surface."""
    if "openapi" in then:
        then = _routes(then)
        now = _routes(now)
    found = [f"{name} is gone" for name in then if name not in now]
    for name in filter(now.__contains__, then):
        for side, old in then[name].items():
            new = now[name].get(side)
            comparison = _Comparison(old, new, is_input=side == "takes")
            found += [f"{name} {side} nothing"] if new is None else comparison.of(old, new, f"{name} {side}")
    return found


def losses(then, now, at="reply"):
    """Return a sentence for each value of an earlier reply that a later one lacks, or has changed."""
    if isinstance(then, dict) and isinstance(now, dict):
        gone = [f"{at}.{name} is gone" for name in then if name not in now]
        return gone + [loss for name in then if name in now for loss in losses(then[name], now[name], f"{at}.{name}")]
    if isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        return [loss for index, old in enumerate(then) for loss in losses(old, now[index], f"{at}[{index}]")]
    is_same = then == now and isinstance(then, bool) == isinstance(now, bool)
    return [] if is_same else [f"{at} was {then!r}, and is {now!r}"]


def _routes(openapi):
    """Describe an OpenAPI schema as the other parts are."""
    routes = {}
    shared = {"components": openapi.get("components", {})}
    for path, methods in openapi["paths"].items():
        for method, operation in methods.items():
            route = f"{method.upper()} {path}"
            body = operation.get("requestBody", {})
            parameters = {
                f"{parameter['in']} {parameter['name']}": parameter for parameter in operation.get("parameters", ())
            }
            required = [name for name, parameter in parameters.items() if parameter.get("required")]
            required += ["a body"] * body.get("required", False) + ["a key"] * all(operation.get("security", [{}]))
            shapes = {name: parameter["schema"] for name, parameter in parameters.items()}
            routes[route] = {"takes": {"properties": shapes, "required": required} | shared}
            for kind, content in body.get("content", {}).items():
                routes[f"{route} with {kind}"] = {"takes": content["schema"] | shared}
            for status, reply in operation["responses"].items():
                routes[f"{route} {status}"] = {}
                for kind, content in reply.get("content", {}).items():
                    routes[f"{route} {status} {kind}"] = {"gives": content.get("schema", {}) | shared}
    return routes


class _Comparison:
    """Of two JSON Schemas. An input must take all that it took, and an output must keep to what it promised."""

    def __init__(self, old_root, new_root, *, is_input):
        self.old_root = old_root
        self.new_root = new_root
        self.is_input = is_input
        self.entered = []

    def of(self, old, new, at):
        if (pair := (id(old), id(new))) in self.entered:  # A shape that holds itself.
            return []
        self.entered.append(pair)
        olds = _alternatives(old, self.old_root)
        news = _alternatives(new, self.new_root)
        table = [[self._of_one(shape, other, at) for other in news] for shape in olds]
        self.entered.pop()
        if self.is_input:
            return [problem for row in table for problem in min(row, key=len, default=[f"{at} is no longer taken"])]
        columns = zip(*table, strict=True)
        found = [problem for column in columns for problem in min(column, key=len)]
        kept = [row for shape, row in zip(olds, table, strict=True) if shape.get("type") != "null" and row]
        return found or [problem for row in kept for problem in min(row, key=len)]

    def _of_one(self, old, new, at):
        narrow, wide = (old, new) if self.is_input else (new, old)
        if "type" in wide and wide["type"] not in (narrow.get("type"), narrow.get("type") == "integer" and "number"):
            return [f"{at} was {old.get('type', 'anything')}, and is {new.get('type', 'anything')}"]
        found = [f"{at} has lost {value!r}" for value in old.get("enum", ()) if value not in new.get("enum", [value])]
        found += [f"{at} {problem}" for problem in (_narrowings if self.is_input else _broken_promises)(old, new)]
        properties = new.get("properties", {})
        for name, shape in old.get("properties", {}).items():
            found += (
                self.of(shape, properties[name], f"{at} {name}") if name in properties else [f"{at} {name} is gone"]
            )
        for part in "items", "additionalProperties", "propertyNames":
            if part != "additionalProperties" or self.is_input or isinstance(old.get(part), dict):
                found += self.of(old.get(part, True), new.get(part, True), f"{at} {part}") if part in old | new else []
        return found


def _narrowings(old, new):
    yield from (f"now needs {name}" for name in new.get("required", ()) if name not in old.get("required", ()))
    if "enum" in new and "enum" not in old:
        yield "is now one of a list"
    for name in "pattern", "format":
        if new.get(name) not in (None, old.get(name)):
            yield f"has a new {name}"
    for bound in _LOWER_BOUNDS:
        if new.get(bound, -math.inf) > old.get(bound, -math.inf):
            yield f"has a higher {bound}"
    for bound in _UPPER_BOUNDS:
        if new.get(bound, math.inf) < old.get(bound, math.inf):
            yield f"has a lower {bound}"
    is_a_choice = "enum" in old or isinstance(old.get("default"), bool)  # A timeout or an address may be tuned.
    if is_a_choice and old.get("default") not in (None, new.get("default")):
        yield "has another default"


def _broken_promises(old, new):
    optional = set(new.get("properties", ())) - set(new.get("required", ()))
    yield from (f"may now lack {name}" for name in old.get("required", ()) if name in optional)
    if old.get("format") not in (None, new.get("format")):
        yield "has another format"


def _alternatives(schema, root):
    """Return the plain shapes that a schema allows, with references followed."""
    if isinstance(schema, bool):
        return [{}] * schema
    rest = {name: value for name, value in schema.items() if name not in ("$ref", "anyOf", "oneOf", "const")}
    if "$ref" in schema:
        target = root
        for step in schema["$ref"].split("/")[1:]:
            target = target[step]
        return [shape | rest for shape in _alternatives(target, root)]
    if options := schema.get("anyOf", schema.get("oneOf")):
        return [shape | rest for option in options for shape in _alternatives(option, root)]
    if isinstance(schema.get("type"), list):
        return [rest | {"type": kind} for kind in schema["type"]]
    return [rest | ({"enum": [schema["const"]]} if "const" in schema else {})]
