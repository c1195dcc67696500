"""score.py [MODEL.onnx ROWS.csv]...

Checks each model, and writes what onnxruntime predicts for its rows to
MODEL.onnx.csv. Inputs are matched by name, and a sparse model takes all columns.
"""

import csv
import json
import os
import sys

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # which is read as the runtime loads

import numpy as np
import onnx
import onnxruntime


def tensor(wanted, rows):
    if wanted.shape[1] > 1:
        return np.array([list(row.values()) for row in rows], float)
    if wanted.type == "tensor(string)":
        return np.array([[row[wanted.name]] for row in rows], object)
    return np.array([[row[wanted.name] or "nan"] for row in rows], float)


for path, table in zip(sys.argv[1::2], sys.argv[2::2]):
    onnx.checker.check_model(path, full_check=True)
    session = onnxruntime.InferenceSession(path, providers=["CPUExecutionProvider"])
    with open(table, encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    outputs = session.run(None, {wanted.name: tensor(wanted, rows) for wanted in session.get_inputs()})
    classes = json.loads(session.get_modelmeta().custom_metadata_map.get("classes", "[]"))
    with open(path + ".csv", "w", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow([session.get_outputs()[0].name, *(f"p_{name}" for name in classes)])
        for i, prediction in enumerate(outputs[0]):
            writer.writerow([prediction, *(outputs[1][i] if classes else [])])
