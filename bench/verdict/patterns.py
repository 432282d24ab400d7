"""Writes the embeddings and fingerprints that the verdict is fitted and measured on.

Usage: patterns.py QUESTIONS.csv FOLDER. Each file is rows of little-endian float32.
"""

import csv
import importlib
import inspect
import sys
from pathlib import Path

import numpy as np
import onnxruntime
import rdkit
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from rdkit import Chem, RDLogger
from rdkit.Chem import rdFingerprintGenerator
from tokenizers import Tokenizer

MODEL = "Xenova/all-MiniLM-L6-v2"
MODULES = (
    "argparse calendar codecs collections configparser datetime decimal difflib doctest ftplib "
    "http.client imaplib inspect ipaddress logging mailbox os pathlib pdb pickle shutil smtplib "
    "socket statistics subprocess tarfile tempfile threading unittest urllib.request zipfile"
)


def embed(texts: list[str]) -> NDArray[np.float32]:
    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
    tokenizer.no_padding()
    model = onnxruntime.InferenceSession(hf_hub_download(MODEL, "onnx/model.onnx"))
    rows = []
    for text in texts:
        ids = np.array([tokenizer.encode(text).ids])
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
        rows.append(model.run(None, inputs)[0][0].mean(axis=0))
    return np.array(rows)


def reworded(texts: list[str]) -> list[str]:
    """Returns a light copy of each text."""
    forms = ["please {}", "{} thanks", "hey, {}?"]
    return [forms[i % len(forms)].format(text) for i, text in enumerate(texts)]


def docstrings() -> list[str]:
    """Returns first lines from the documentation of Python's library."""
    lines = set()
    for name in MODULES.split():
        for _, member in inspect.getmembers(importlib.import_module(name), callable):
            methods = vars(member).values() if inspect.isclass(member) else []
            for documented in (member, *filter(inspect.isfunction, methods)):
                lines.add((inspect.getdoc(documented) or "").partition("\n")[0])
    return sorted(line for line in lines if len(line.split()) >= 5)


def fingerprints() -> NDArray[np.float32]:
    """Returns the distinct Morgan fingerprints of the NCI molecules that RDKit ships, as ±1."""
    RDLogger.DisableLog("rdApp.*")
    lines = (Path(rdkit.__file__).parent / "Data/NCI/first_5K.smi").read_text().splitlines()
    molecules = filter(None, (Chem.MolFromSmiles(line.split()[0]) for line in lines))
    generator = rdFingerprintGenerator.GetMorganGenerator(radius=2, fpSize=2048)
    rows = np.unique([generator.GetFingerprintAsNumPy(m) for m in molecules], axis=0)
    return np.random.default_rng(1).permutation(2 * rows.astype(np.float32) - 1)


def main() -> None:
    with Path(sys.argv[1]).open(newline="") as file:
        questions = [row["text"] for row in csv.DictReader(file)]
    folder = Path(sys.argv[2])
    folder.mkdir(parents=True, exist_ok=True)
    for name, texts in ("questions", questions), ("docstrings", docstrings()):
        embed(texts).astype("<f4").tofile(folder / name)
        embed(reworded(texts)).astype("<f4").tofile(folder / f"{name}-copies")
    fingerprints().astype("<f4").tofile(folder / "molecules")


if __name__ == "__main__":
    main()
