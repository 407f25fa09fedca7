"""A program that engraves: JSON of MEI documents and options in, JSON of SVG images out.

Verovio is C++, and odd input can crash it or keep it busy. It therefore runs in a process of
its own, which imports nothing else.
"""

import json
import sys

import verovio

if __name__ == "__main__":
    request = json.load(sys.stdin)
    verovio.enableLog(verovio.LOG_OFF)
    toolkit = verovio.toolkit()
    toolkit.setOptions(request["options"])
    images = [toolkit.loadData(mei) and toolkit.renderToSVG(1) for mei in request["documents"]]
    json.dump(images, sys.stdout)
