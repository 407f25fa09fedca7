"""A random piece as MEI, in each of the ways in which the format lets an encoder say one thing."""

from itertools import accumulate, count

_SIGNS = {-1: "f", 0: "n", 1: "s"}


def write_mei(piece, *, by_controls=False):
    """With ``by_controls``, ties and tuplets are control events, and accidentals are as printed."""
    key = f"{abs(piece.fifths)}{'sf'[piece.fifths < 0]}" if piece.fifths else "0"
    numbers = range(1, len(piece.staves) + 1)
    definitions = "".join(f'<staffDef n="{number}"/>' for number in numbers)
    ids, open_ties, measures = count(), {}, []
    for bar in zip(*piece.staves, strict=True):
        staves, controls = [], []
        for number, voices in zip(numbers, bar, strict=True):
            printed = printed_accidentals(voices, piece.fifths) if by_controls else None
            writer = _Layers(ids, open_ties.setdefault(number, {}), controls, printed)
            layers = "".join(f"<layer>{writer.write(events)}</layer>" for events in voices)
            staves.append(f'<staff n="{number}">{layers}</staff>')
        measures.append(f"<measure>{''.join(staves + controls)}</measure>\n")
    return (
        '<mei xmlns="http://www.music-encoding.org/ns/mei"><music><body><mdiv><score>'
        f'<scoreDef meter.count="{piece.beats}" meter.unit="4" keysig="{key}">'
        f"<staffGrp>{definitions}</staffGrp></scoreDef>\n"
        f"<section>{''.join(measures)}</section></score></mdiv></body></music></mei>"
    ).encode()


class _Layers:
    def __init__(self, ids, open_ties, controls, printed):
        self.ids, self.open_ties, self.controls, self.printed = ids, open_ties, controls, printed

    def write(self, events):
        text = first = ""
        for event in events:
            name = f"e{next(self.ids)}"
            value = f'xml:id="{name}" dur="{4 / event.value}" dots="{event.dots}"'
            value += ' grace="acc"' * event.grace
            notes = "".join(self._note(event, pitch) for pitch in event.pitches)
            element = f"<chord {value}>{notes}</chord>" if notes else f"<rest {value}/>"
            ratio = 'num="{}" numbase="{}"'.format(*event.tuplet)
            first = name if event.starts_tuplet else first
            if self.printed is None:
                element = f"<tuplet {ratio}>" * event.starts_tuplet + element
                element += "</tuplet>" * event.ends_tuplet
            elif event.ends_tuplet:
                self.controls.append(f'<tupletSpan {ratio} startid="#{first}" endid="#{name}"/>')
            text += element
        return text

    def _note(self, event, pitch):
        name, sign = f"n{next(self.ids)}", _SIGNS[pitch.alter]
        starts, stops = pitch in event.tied_forward, pitch in event.tied_back
        if self.printed is None:
            more = f'accid.ges="{sign}"'
            more += f' tie="{"m" if starts and stops else "it"[stops]}"' * (starts or stops)
        else:
            more = f'accid="{sign}"' * ((id(event), pitch) in self.printed)
            if stops:
                self.controls.append(f'<tie startid="#{self.open_ties[pitch]}" endid="#{name}"/>')
            if starts:
                self.open_ties[pitch] = name
        return f'<note xml:id="{name}" pname="{pitch.step.lower()}" oct="{pitch.octave}" {more}/>'


def printed_accidentals(voices, fifths):
    """Return (id of event, pitch) for each note of a staff's bar that needs its accidental."""
    timed = []
    for events in voices:
        onsets = accumulate((event.duration for event in events), initial=0)
        timed += zip(onsets, events, strict=False)
    in_force, printed = {}, set()
    for _, event in sorted(timed, key=lambda pair: pair[0]):
        for pitch in event.pitches:
            in_key = (fifths + 6 - "FCGDAEB".index(pitch.step)) // 7
            place = (pitch.step, pitch.octave)
            clashes = any(each.step == pitch.step for each in event.tied_back)
            if pitch not in event.tied_back and (
                clashes or in_force.get(place, in_key) != pitch.alter
            ):
                printed.add((id(event), pitch))
                in_force[place] = pitch.alter
    return printed
