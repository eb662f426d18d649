"""Reads programs as JSON lines, and prints CPython's tree of each in the form of package syntax, or null."""
import ast
import json
import sys
import warnings

KINDS = """Block Assign AugAssign AnnAssign Delete Return Raise Assert Jump Declare Import From Alias Package If While For
With Item Try Handler Def Param Class Async Generic TypeAlias Match Case Name Target Constant Number String Bytes FString
Field Tuple List Set Dict Pair Star Comp Clause Attribute Subscript Slice Call Keyword Unary Binary Logic Compare IfElse
Lambda Walrus Yield Await""".split()
OPERATORS = dict(
    Add="+", Sub="-", Mult="*", MatMult="@", Div="/", Mod="%", Pow="**", LShift="<<", RShift=">>", BitOr="|", BitXor="^",
    BitAnd="&", FloorDiv="//", Invert="~", Not="not", UAdd="+", USub="-", And="and", Or="or", Eq="==", NotEq="!=", Lt="<",
    LtE="<=", Gt=">", GtE=">=", Is="is", IsNot="is not", In="in", NotIn="not in")


def node(kind, text, *kids):
    return {"Kind": KINDS.index(kind), "Text": text, "Kids": [dump(kid) for kid in kids]}


def symbol(operator):
    return OPERATORS[type(operator).__name__]


def target(name):
    return name and node("Target", name)


def place(n):
    return n.lineno, n.col_offset


def arguments(positional, keywords):
    return sorted(positional + keywords, key=place)


def parameters(a):
    plain = [("/", p) for p in a.posonlyargs] + [("", p) for p in a.args]
    defaults = [None] * (len(plain) - len(a.defaults)) + a.defaults
    every = [(how, p, default) for (how, p), default in zip(plain, defaults)] + [("*", a.vararg, None)]
    every += [("=", p, default) for p, default in zip(a.kwonlyargs, a.kw_defaults)] + [("**", a.kwarg, None)]
    return node("List", "", *(node("Param", how, target(p.arg), p.annotation, default) for how, p, default in every if p))


def captures(pattern):
    for kid in ast.iter_child_nodes(pattern):
        yield from captures(kid)
    name = getattr(pattern, "name", None) or getattr(pattern, "rest", None)
    if name:
        yield target(name)


def constant(value):
    if isinstance(value, str):
        return node("String", value.encode("utf-8", "replace").decode())
    if isinstance(value, bytes):
        return node("Bytes", "")
    if value is None or value is ... or isinstance(value, bool):
        return node("Constant", "..." if value is ... else str(value))
    return node("Number", "")


def parts(values):
    joined = []
    for value in values:
        if isinstance(value, ast.Constant) and joined and isinstance(joined[-1], ast.Constant):
            joined[-1] = ast.Constant(joined[-1].value + value.value)
        elif getattr(value, "value", None) != "":
            joined.append(value)
    return joined


def alias(a, kind):
    return node("Alias" if a.asname else kind, a.name, None if a.name == "*" else target(a.asname or a.name.split(".")[0]))


def clause(n):
    plain = node("Clause", "", n.target, n.iter, *n.ifs)
    return node("Async", "", plain) if n.is_async else plain


def attempt(n, star):
    handlers = (node("Handler", star, h.type, target(h.name), h.body) for h in n.handlers)
    return node("Try", "", n.body, n.orelse, n.finalbody, *handlers)


FORMS = dict(
    Expr=lambda n: dump(n.value),
    Assign=lambda n: node("Assign", "", *n.targets, n.value),
    AugAssign=lambda n: node("AugAssign", symbol(n.op), n.target, n.value),
    AnnAssign=lambda n: node("AnnAssign", "", n.target, n.annotation, n.value),
    Delete=lambda n: node("Delete", "", *n.targets),
    Return=lambda n: node("Return", "", n.value),
    Raise=lambda n: node("Raise", "", n.exc, n.cause),
    Assert=lambda n: node("Assert", "", n.test, n.msg),
    Pass=lambda n: node("Jump", "pass"),
    Break=lambda n: node("Jump", "break"),
    Continue=lambda n: node("Jump", "continue"),
    Global=lambda n: node("Declare", "global", *(node("Name", name) for name in n.names)),
    Nonlocal=lambda n: node("Declare", "nonlocal", *(node("Name", name) for name in n.names)),
    Import=lambda n: node("Import", "", *(alias(a, "Package") for a in n.names)),
    ImportFrom=lambda n: node("From", "." * n.level + (n.module or ""), *(alias(a, "Alias") for a in n.names)),
    If=lambda n: node("If", "", n.test, n.body, n.orelse),
    While=lambda n: node("While", "", n.test, n.body, n.orelse),
    For=lambda n: node("For", "", n.target, n.iter, n.body, n.orelse),
    With=lambda n: node("With", "", *n.items, n.body),
    withitem=lambda n: node("Item", "", n.context_expr, n.optional_vars),
    Try=lambda n: attempt(n, ""),
    TryStar=lambda n: attempt(n, "*"),
    FunctionDef=lambda n: node("Def", "", target(n.name), node("List", "", *n.decorator_list), parameters(n.args), n.returns, n.body),
    ClassDef=lambda n: node("Class", "", target(n.name), node("List", "", *n.decorator_list), node("List", "", *arguments(n.bases, n.keywords)), n.body),
    TypeAlias=lambda n: node("TypeAlias", "", n.name, n.value),
    Match=lambda n: node("Match", "", n.subject, *n.cases),
    match_case=lambda n: node("Case", "", node("List", "", *captures(n.pattern)), n.guard, n.body),
    Name=lambda n: node("Name" if isinstance(n.ctx, ast.Load) else "Target", n.id),
    Constant=lambda n: constant(n.value),
    JoinedStr=lambda n: node("FString", "", *parts(n.values)),
    FormattedValue=lambda n: node("Field", chr(n.conversion) if n.conversion > 0 else "", n.value, n.format_spec),
    Tuple=lambda n: node("Tuple", "", *n.elts),
    List=lambda n: node("List", "", *n.elts),
    Set=lambda n: node("Set", "", *n.elts),
    Dict=lambda n: node("Dict", "", *(node("Pair", "", k, v) if k else node("Star", "**", v) for k, v in zip(n.keys, n.values))),
    Starred=lambda n: node("Star", "*", n.value),
    ListComp=lambda n: node("Comp", "list", n.elt, *n.generators),
    SetComp=lambda n: node("Comp", "set", n.elt, *n.generators),
    GeneratorExp=lambda n: node("Comp", "generator", n.elt, *n.generators),
    DictComp=lambda n: node("Comp", "dict", node("Pair", "", n.key, n.value), *n.generators),
    comprehension=clause,
    Attribute=lambda n: node("Attribute", n.attr, n.value),
    Subscript=lambda n: node("Subscript", "", n.value, n.slice),
    Slice=lambda n: node("Slice", "", n.lower, n.upper, n.step),
    Call=lambda n: node("Call", "", n.func, *arguments(n.args, n.keywords)),
    keyword=lambda n: node("Keyword", n.arg, n.value) if n.arg else node("Star", "**", n.value),
    UnaryOp=lambda n: node("Unary", symbol(n.op), n.operand),
    BinOp=lambda n: node("Binary", symbol(n.op), n.left, n.right),
    BoolOp=lambda n: node("Logic", symbol(n.op), *n.values),
    Compare=lambda n: node("Compare", ",".join(map(symbol, n.ops)), n.left, *n.comparators),
    IfExp=lambda n: node("IfElse", "", n.test, n.body, n.orelse),
    Lambda=lambda n: node("Lambda", "", parameters(n.args), n.body),
    NamedExpr=lambda n: node("Walrus", "", n.target, n.value),
    Yield=lambda n: node("Yield", "", n.value),
    YieldFrom=lambda n: node("Yield", "from", n.value),
    Await=lambda n: node("Await", "", n.value),
)


def dump(n):
    if n is None or isinstance(n, dict):
        return n
    if isinstance(n, list):
        return node("Block", "", *n)
    name = type(n).__name__
    tree = FORMS[name.replace("Async", "")](n)
    if getattr(n, "type_params", None):
        tree = node("Generic", "", tree)
    return node("Async", "", tree) if name.startswith("Async") else tree


warnings.simplefilter("ignore")
sys.setrecursionlimit(20000)
for line in sys.stdin:
    try:
        program = ast.parse(json.loads(line))
    except (SyntaxError, ValueError, MemoryError, RecursionError, SystemError):
        print("null", flush=True)
    else:
        print(json.dumps(dump(program.body)), flush=True)
