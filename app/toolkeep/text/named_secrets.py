"""Finds the value that is given to a name such as `password`, and tells it from ordinary code.

`password = hunter2go` is a setting and `password = form.password` is code. A value in quotes, or in a place that only
settings use, counts as a secret. A bare value anywhere else must also look unlike an expression.
"""

import re

Span = tuple[int, int]

_PASSWORD = r"pass(?:word|wd|phrase)|pwd|[_.-]pass"
NAME = rf"{_PASSWORD}|secret(?:[_-]?key(?:_base)?)?|token|(?:api|access|private|account|encryption|signing)[_-]?key"

CLUE = (
    rf"""(?i:(?:{NAME})(?:\\?["']?\]?[ \t]*[:=]|\\?["'],|"?>|</key>|</name>| [\w:]+="))"""
    rf"""|(?i:(?:{NAME})\\?["']?\s+(?:(?:\d+\t|[+-])\s*)?value|<pass>|[?&;]pass=)"""
    rf"""|(?i:--[a-z-]*(?:{NAME}) |ENV \w*(?:{NAME}) )"""
)
"""For RE2: what every text that `named_value` can find starts with."""

_REACH = 256  # A judgement looks no further than this in either direction, which keeps a scan linear.
_SHORTEST_PASSWORD, _SHORTEST_KEY = 4, 8


def _compile(pattern: str) -> re.Pattern[bytes]:
    return re.compile(pattern.encode(), re.IGNORECASE | re.VERBOSE)


_ROW = r"(?:\d++\t|(?<=[\r\n])[+-])?"  # read_file's line number, or a patch's mark
_QUOTE = r"""\\?["']"""
_NAMED = _compile(
    rf"""
    (?P<option> --[a-z-]{{0,40}}? | ENV\ \w{{0,80}}? )?
    (?: (?P<password>{_PASSWORD} | (?P<opener>[<?&;])pass) | {NAME} )
    (?: (?P<pair> (?:{_QUOTE})? ,? \s++ {_ROW} \s*+ (?:{_QUOTE})? value (?:{_QUOTE})? \ *+ [:=] )  # name: X, value: Y
      | (?(option) \ | (?!) )
      | (?P<element> (?P<attribute>")? (?:\ [\w:]++="[^"<>]*+")*+ >
                   | </(?:key|name)> \s*+ {_ROW} \s*+ <(?:string|value)> )
      | (?P<argument> {_QUOTE} , )  # define("DB_PASSWORD", "Y")
      | (?:{_QUOTE})? \]? [ \t]*+
        (?: :\ [\w\[\]|\ ]{{1,30}}? \ =(?=\ ["']) | => | := | (?P<colon>:)(?!:) | (?P<equals>=)(?![=~]) )
    ) [ \t]*+
    """
)
_QUOTED = _compile(
    r"""
    [bru@]? (?: (?:\"\"\"|''') ((?:(?!\"\"\"|''')[^\r\n])++) (?:\"\"\"|''')
              | " ((?:[^"\\\r\n]|\\[^\r\n]|"")*+) "
              | ' ((?:[^'\\\r\n]|\\[^\r\n]|'')*+) '
              | \\" ((?:[^"\\\r\n]|\\[^"\r\n])*+) \\" )
    """
)
_ELEMENT = _compile(
    rf"\s*+ {_ROW} \s*+ (?: <!\[CDATA\[ ([^\r\n]{{1,{_REACH}}}?) \]\]> | ([^<>\r\n]++) \s*+ {_ROW} \s*+ ) </"
)
_YAML_BLOCK = _compile(rf"[|>][+-]? (?:\r\n?|\n) {_ROW} (\ ++) ( [^\r\n]++ (?: (?:\r\n?|\n) {_ROW} \1 [^\r\n]++ )*+ )")
_YAML_NEXT_LINE = _compile(rf"""(?:\r\n?|\n) {_ROW} \ ++ ["']? ([^\s"':=]{{1,{_REACH}}}+) ["']? \ *+ (?![^\r\n\#])""")

# Where a bare value ends, in each kind of text.
_IN_QUERY = _compile(r"""[^\s&\#"'`<>\\)]*+""")
_IN_CONNECTION_STRING = _compile(r"""\{[^{}\r\n]*+\} | (?:[^;"'`<\\\r\n] | \\(?![nr"]))*+""")
_WORD = _compile(r"""(?: [^\s"'`\\] | \\(?![nr"]) | (?<=\w)["'`](?=\w) )*+""")
_PHRASE = _compile(r"(?: [^\s\\] | \\(?![nr]) | \ ++(?![\#;\s]|//|$) )*+")

# What stands before a name. These read the line backwards from the name, so that they can be anchored.
_REST_OF_NAME = _compile(r"[\w.-]*+")
_AFTER_QUERY_MARK = _compile(r"[?&] | ;pma&")
_AFTER_SETTING = _compile(r"[^\s,;=()]++ = \w")
_STARTS_LINE = _compile(r"""[ \t]*+ (?:-[ ]*+)? (?: [+-]?$ | [\t:-]?\d++(?:$|[:-]) | n\\ | ["'] )""")
_NAMING_ATTRIBUTE = _compile(r'" = (?:eman|yek) \ (?!tupni<)')  # name=" or key=", but not a form's input
_UNINDENTED = _compile(r"[+-]?$ | \t\d++$ | [:-]\d++(?:$|[:-]) | n\\")

_NEXT_SETTING = _compile(r"; \ ? [a-z][\w\ ]*+ = ")
_LINE_ENDS = _compile(r"[ \t]*+ (?: [\r\n\#;] | // | \\[nr] | \Z )")
_PLACEHOLDER = _compile(
    r"""(?: \$?\{\{.* | [$\#%]?\{[\w.:\[\]'"()-]*\} | %\(\w+\)s | <[\w\ -]+>  # a template's field
          | \$[({].* | (?-i: \$[A-Z_][A-Z_\d]* | \$[a-z_]+ ) | %\w+%          # a shell's variable
          | (?-i: [A-Z_]+_(?:KEY|TOKEN|SECRET|PASSWORD) )                     # the name of one
          | (?:%s\W?)+                                                        # a format
          | [.*]+ | true | false | none | null | nil | undefined
        )\Z"""
)
_EXPRESSION = _compile(
    r"""[(\[{] | f["'] | https?:// | (?-i: [~.]*/[a-z_.-]+ (?:/|\Z) )           # a literal, an address or a path
      | [&*!@$:~-]* [a-z_]\w*+
        (?: (?: (?:\.|->|::|[?!]\.) [a-z_]\w*+ )++ [!?]? (?:[(\[<,);]|\Z)       # form.password
          | !?[(\[<] (?: \Z | [\w.*&$:+-]*+ (?:[)\]>,(\[]|\Z) )                 # read(file), tokens[0]
        )"""
)
_VARIABLE = re.compile(rb"[&*$@]?(?:[A-Za-z_]+\d{0,2}|[A-Za-z\d]*+_\w*|[A-Z\d]*(?:[A-Z][a-z]++\d*+){2,})[?!]?\Z")
_WEAK_PASSWORD = re.compile(rb"[a-z]{5,}\d+[?!]?\Z|[A-Z][a-z]{4,}\d+!?\Z")
_VARIABLE_OF_WORDS = re.compile(rb"[A-Za-z][a-z]*(?:\d*[A-Z][a-z]+)+\Z")
_RANDOM_RUN = _compile(r"\d[a-z]{1,4}\d{1,3}[a-z]{1,4}\d")  # Names in code do not mix digits and letters so.
_WORD_AND_NUMBER = _compile(r"(?=\D*+\d) \w{8}")
_NOT_LETTERS = _compile(r"[\d!@\#$%^&*+]")
_PLAIN_WORDS = _compile(r"[a-z\d\x80-\xff][a-z\d\x80-\xff\ !@\#$%^&*+-]{6,}\Z")
_WORDS_OF_CODE_OR_PROSE = _compile(
    r"""pass | pwd | secret | \b(?: an? | the | to | of | for | if | is | in | or | and | not | must | your | new
      | await | str | string | bytes | boolean | unknown | required | optional | example | argument | instead )\b"""
)
_TOKEN_OF_A_PARSER = _compile(r"\  | \A\[ .* \] | \A [a-z_.]*? (?:[_.]token|(?-i:[a-z]Token)) \Z")  # Or a field's name.
_LABEL = re.compile(rb"(?=\D*\Z)(?:[A-Z][a-z]*\b.*(?i:password|token|secret|key)|Passwor[dt]\Z)")


def named_value(text: bytes, at: int) -> Span | None:
    """The secret that belongs to the name at `at`, if there is one."""
    if not (named := _NAMED.match(text, at)):
        return None
    before = text[max(0, at - _REACH) : at].rpartition(b"\n")[2].rpartition(b"\r")[2][::-1]
    if named["element"]:
        element = _ELEMENT.match(text, named.end())
        span = _span(element) if element and _is_secret_element(named, element, before) else None
    elif quoted := _QUOTED.match(text, named.end()):
        span = _span(quoted) if _is_literal(named, quoted, before) else None
    elif named["argument"]:
        span = None
    elif named["colon"] and (below := _YAML_NEXT_LINE.match(text, named.end())):
        span = _span(below) if _is_setting_below(named, below[1], before) else None
    else:
        span = _span(_YAML_BLOCK.match(text, named.end())) or _bare_value(text, named, before)
    if not span or span[1] - span[0] < (_SHORTEST_PASSWORD if named["password"] else _SHORTEST_KEY):
        return None
    return None if is_placeholder(text[span[0] : span[1]]) else span


def is_placeholder(value: bytes) -> bool:
    """Whether it stands for a secret that is kept somewhere else, as `${DB_PASSWORD}` does."""
    return _PLACEHOLDER.match(value) is not None and not _RANDOM_RUN.search(value)


def _span(match: re.Match[bytes] | None) -> Span | None:
    return match.span(match.lastindex or 0) if match else None


def _split_name(before: bytes) -> tuple[bytes, bytes]:
    """The start of the name, such as the `DB` of `DB_PASSWORD`, and the line before that. All are backwards."""
    rest = _REST_OF_NAME.match(before)
    assert rest
    return rest[0], before[rest.end() :]


def _is_secret_element(named: re.Match[bytes], element: re.Match[bytes], before: bytes) -> bool:
    outside = _split_name(before)[1]
    if named["attribute"]:  # Translations of a form's labels are written this way too.
        value = element[element.lastindex or 0].strip()
        return bool(_NAMING_ATTRIBUTE.match(outside)) and b" " not in value and not _LABEL.match(value)
    if outside.startswith(b":"):  # A namespace.
        outside = _split_name(outside[1:])[1]
    return (named["opener"] or outside).startswith(b"<") or named["element"].startswith(b"</")


def _is_literal(named: re.Match[bytes], quoted: re.Match[bytes], before: bytes) -> bool:
    value = quoted[quoted.lastindex or 0]
    if named["argument"]:  # Only a call's first argument names the second. In a list, the next item is another name.
        start, outside = _split_name(before)
        names_value = start.endswith(b"--") or (outside[1:2] == b"(" and named[0].isupper())
        return names_value and not value.startswith(b"-") and not _is_variable(value)
    quote = quoted[0][-1:]
    # In `input("Password: ") + f("x")`, the quote after the name closes a string.
    if value[:1] in b" ),;+.]}" and (before.count(quote) + named[0].count(quote)) % 2:
        return False
    if _LABEL.match(value):
        return False
    return not (b"token" in named[0].lower() and _TOKEN_OF_A_PARSER.search(value))


def _is_setting_below(named: re.Match[bytes], value: bytes, before: bytes) -> bool:
    """YAML lets a value stand alone on the line under its name. So does Python, under `if password:`."""
    if not _STARTS_LINE.match(_split_name(before)[1]) or _is_expression(value):
        return False
    is_word = named["password"] and _PLAIN_WORDS.match(value) and not _WORDS_OF_CODE_OR_PROSE.search(value)
    return bool(is_word) or _is_random(value)


def _bare_value(text: bytes, named: re.Match[bytes], before: bytes) -> Span | None:
    start = named.end()
    near = text[start : start + _REACH]
    if not (extent := _extent(named, before, near)):
        return None
    end = start + len(_take(extent, text, start))
    if extent is _WORD and not named[0].isupper():
        end = start + len(text[start:end].rstrip(b",;)}"))
    return start, start + len(text[start:end].rstrip())


def _take(extent: re.Pattern[bytes], text: bytes, start: int = 0) -> bytes:
    match = extent.match(text, start)
    return match[0] if match else b""


def _extent(named: re.Match[bytes], before: bytes, near: bytes) -> re.Pattern[bytes] | None:
    """The pattern that takes the whole secret from the start of `near`, or None if that is not a secret."""
    name_start, outside = (b"", named["opener"] + before) if named["opener"] else _split_name(before)
    word = _take(_WORD, near)
    value = word.rstrip(b",;)}")
    if not value or is_placeholder(word) or is_placeholder(value):
        return None
    unspaced = bool(named["equals"]) and named[0].endswith(b"=") and not named[0].endswith(b" =")
    if unspaced and _AFTER_QUERY_MARK.match(outside):
        return _IN_QUERY
    if unspaced and (named["option"] or name_start.endswith(b"-")):
        return None if value.isupper() and _is_variable(value) else _WORD
    if named["equals"] and _is_connection_string(outside, near, unspaced):
        return _IN_CONNECTION_STRING
    if _is_expression(value):
        return None
    if named["pair"] or (unspaced and (named[0].isupper() or _AFTER_SETTING.match(outside[1:]))):
        return None if word.endswith((b",", b")")) and _is_variable(value) else _WORD
    if named["option"] and named[0].endswith(b" ") and not (named["equals"] or named["colon"]):
        return _WORD if not value.startswith(b"-") and (_is_random(value) or _WEAK_PASSWORD.match(value)) else None
    ends_line = word == value and _LINE_ENDS.match(near, len(word))
    is_setting = bool(_STARTS_LINE.match(outside) if named["colon"] else _UNINDENTED.match(outside))
    phrase = _take(_PHRASE, near)
    word_and_number = _WORD_AND_NUMBER.match(value) and ends_line and (is_setting or b"_" not in value)
    if _is_random(value) or word_and_number or (_WEAK_PASSWORD.match(value) and (ends_line or named["colon"])):
        return _PHRASE if is_setting and named["password"] and _PLAIN_WORDS.match(phrase) else _WORD
    if is_setting and named["password"] and _PLAIN_WORDS.match(phrase) and not _VARIABLE_OF_WORDS.match(phrase):
        return None if _WORDS_OF_CODE_OR_PROSE.search(phrase) else _PHRASE
    return None


def _is_connection_string(outside: bytes, near: bytes, unspaced: bool) -> bool:
    value = _take(_IN_CONNECTION_STRING, near)
    follows_setting = outside.lstrip(b" ").startswith(b";") and b"=" in outside
    if not (follows_setting or _NEXT_SETTING.match(near, len(value))):
        return False
    # Statements on one line, as in minified code, also have semicolons between them.
    if not value.startswith(b"{") and _is_expression(value):
        return False
    return unspaced or _is_random(value)


def _is_expression(value: bytes) -> bool:
    return _EXPRESSION.match(value) is not None and not _RANDOM_RUN.search(value)


def _is_variable(value: bytes) -> bool:
    return _VARIABLE.match(value) is not None and not _RANDOM_RUN.search(value)


def _is_random(value: bytes) -> bool:
    return len(value) >= 6 and _NOT_LETTERS.search(value) is not None and not _is_variable(value)
