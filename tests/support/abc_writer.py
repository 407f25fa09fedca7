"""A random piece as ABC: a voice for each staff, with its further voices as overlays."""

_MAJOR_KEYS = ("Gb", "Db", "Ab", "Eb", "Bb", "F", "C", "G", "D", "A", "E", "B", "F#")
_SIGNS = {-1: "_", 0: "=", 1: "^"}


def write_abc(piece):
    """Write the voices in turn, a bar at a time."""
    lines = ["X:1", f"M:{piece.beats}/4", "L:1/4", f"K:{_MAJOR_KEYS[piece.fifths + 6]}"]
    for bar in zip(*piece.staves, strict=True):
        for number, voices in enumerate(bar, 1):
            layers = (" ".join(map(_event, events)) for events in voices)
            lines.append(f"[V:{number}] {' & '.join(layers)} |")
    return "\n".join(lines).encode()


def _event(event):
    notes = [_pitch(pitch) + "-" * (pitch in event.tied_forward) for pitch in event.pitches]
    if event.grace:
        return f"{{{notes[0]}}}"
    length = event.duration * event.tuplet[0] / event.tuplet[1]
    tuplet = "({}:{}".format(*event.tuplet) * event.starts_tuplet
    return tuplet + (f"[{''.join(notes)}]" if notes else "z") + str(length)


def _pitch(pitch):
    octave = "'" * (pitch.octave - 4) + "," * (4 - pitch.octave)
    return _SIGNS[pitch.alter] + pitch.step + octave
