"""The text of a tune, taken apart into its header and the lines of each voice."""

import re
from dataclasses import dataclass, field

from scorestyle.reading.abc.fields import plain_text

_COMMENT = re.compile(r"(?<!\\)%.*")
_TYPESET_TEXT = re.compile(r"^%%begin(text|ps|svg)\b.*?(?:^%%end\1|\Z)", re.MULTILINE | re.DOTALL)
#: Mail programs break lines anywhere, even inside a chord.
_WRAPPED_CHORD = re.compile(r"(\[[=^_A-Ga-g,'0-9/]{0,30})\n(?=[=^_A-Ga-g,'0-9/]{0,30}\])")
_INLINE_VOICE = re.compile(r"\[V:([^\]\[]*)\]")
_KEY_LINE = re.compile(r"^[ \t]*K:", re.MULTILINE)
_FIELD_LINE = re.compile(r"([A-Za-z+]):(?![|:])(.*)")
#: The fields that a voice acts on. A ``%%`` directive is an I field.
_FOR_VOICES = frozenset("IKLMQUw")
#: Parsed fields are cached, so none may be large.
_MAX_FIELD = 2000
#: Music before any V field is voice 1, or the first voice if that has a name, as in abc2midi.
_FIRST_VOICE = "1"


@dataclass
class Tune:
    """Lines of music start with a space, which tells them from fields."""

    fields: dict[str, list[str]] = field(default_factory=dict)
    #: The fields with which every voice starts.
    opening: list[str] = field(default_factory=list)
    voices: dict[str, list[str]] = field(default_factory=dict)
    #: The ``%%score`` directive.
    layout: str = ""


def parse_tune(text: str) -> Tune:
    """Take apart one tune."""
    if "%%begin" in text:
        text = _TYPESET_TEXT.sub("%", text)
    if "[" in text:
        text = _WRAPPED_CHORD.sub(r"\1", text)
    parser = _Parser()
    after_gap, lacks_key = False, not _KEY_LINE.search(text)
    for line in map(str.strip, text.split("\n")):
        if not line:
            after_gap = parser.in_body
            continue
        if "%" in line:
            line = _COMMENT.sub("", f"I:{line[2:]}" if line.startswith("%%") else line)
        if match := _FIELD_LINE.match(line):
            parser.add_field(match[1], match[2].strip())
        # An empty line ends a tune, yet people leave them between lines of music too.
        elif line and (
            ("|" in line or not after_gap) if parser.in_body else "|" in line and lacks_key
        ):
            parser.add_music(line)
    return parser.tune


class _Parser:
    def __init__(self) -> None:
        self.tune = Tune()
        self.in_body = False
        #: Those of the voice in hand, once the body has music or a V field.
        self._lines: list[str] | None = None
        self._latest_tag = ""
        self._is_unnamed = False

    def add_music(self, line: str) -> None:
        self.in_body = True
        for index, piece in enumerate(_INLINE_VOICE.split(line) if "[V:" in line else [line]):
            if index % 2:
                self.add_field("V", piece.strip())
            elif piece:
                if self._lines is None:
                    voices = self.tune.voices
                    self._is_unnamed = not voices
                    self._lines = voices.setdefault(next(iter(voices), _FIRST_VOICE), [])
                self._lines.append(" " + piece)

    def add_field(self, tag: str, value: str) -> None:
        tune, value = self.tune, value[:_MAX_FIELD]
        if tag == "+":
            self._continue(value)
            return
        self._latest_tag = tag
        if tag == "V":
            name, *settings = value.split(maxsplit=1) or [_FIRST_VOICE]
            if self._is_unnamed and not name.isdecimal():
                tune.voices[name] = tune.voices.pop(_FIRST_VOICE)
            self._is_unnamed = False
            lines = tune.voices.setdefault(name, [])
            lines += [f"V:{each}" for each in settings]
            self._lines = lines if self.in_body else None
        elif tag == "I" and value.startswith(("score", "staves")):
            tune.layout = tune.layout or value.partition(" ")[2]
        elif tag in _FOR_VOICES:
            self._voice_or_opening(tag, value).append(f"{tag}:{value}")
        if value and (not self.in_body or (self._lines is None and tag in "CT")):
            tune.fields.setdefault(tag, []).append(plain_text(value))
        self.in_body |= tag == "K"

    def _voice_or_opening(self, tag: str, value: str) -> list[str]:
        if self._lines is not None:
            return self._lines
        # In the header, "%%MIDI program" is for the voice that is declared above it.
        is_own = tag == "I" and value.startswith("MIDI") and not self.in_body
        declared = self.tune.voices if is_own else {}
        return next(reversed(declared.values()), self.tune.opening)

    def _continue(self, value: str) -> None:
        if self._latest_tag == "w" and self._lines:
            self._lines.append(f"+:{value}")
        elif not self.in_body and (texts := self.tune.fields.get(self._latest_tag)):
            texts[-1] = f"{texts[-1]} {plain_text(value)}"[:_MAX_FIELD]
