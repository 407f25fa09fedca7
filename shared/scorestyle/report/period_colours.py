"""Each period's colour, in the report and on the web page alike."""

#: In order of time.
PERIOD_COLOURS = {
    "Medieval": "#7a5c3e",
    "Renaissance": "#8465b3",
    "Baroque": "#d4940f",
    "Classical": "#2f7bbf",
    "Romantic": "#c8485c",
    "Modern": "#1b9577",
}
