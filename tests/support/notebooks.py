"""Small saved notebooks."""

import json


def markdown(source, **more):
    return {"cell_type": "markdown", "source": source, "metadata": {}} | more


def code(source, *outputs, **more):
    return {"cell_type": "code", "source": source, "metadata": {}, "execution_count": 1, "outputs": outputs} | more


def result(data):
    return {"output_type": "display_data", "data": data, "metadata": {}}


def printed(text, name="stdout"):
    return {"output_type": "stream", "name": name, "text": text}


def write_notebook(path, *cells):
    """It is of the version before cell ids, unless its cells have them."""
    minor = 5 if any("id" in cell for cell in cells) else 4
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps({"nbformat": 4, "nbformat_minor": minor, "metadata": {}, "cells": cells}, indent=1))
    return path
