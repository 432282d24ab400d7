"""Writes the Morgan fingerprints of RDKit's sample molecules, 2,048 bits each, end to end."""

import sys
from pathlib import Path

import numpy as np
from rdkit import Chem, RDConfig, RDLogger
from rdkit.Chem import rdFingerprintGenerator

RDLogger.DisableLog("rdApp.*")
morgan = rdFingerprintGenerator.GetMorganGenerator(radius=2, fpSize=2048)
for line in (Path(RDConfig.RDDataDir) / "NCI" / "first_5K.smi").read_text().splitlines():
    if molecule := Chem.MolFromSmiles(line.split()[0]):
        sys.stdout.buffer.write(np.packbits(morgan.GetFingerprintAsNumPy(molecule)).tobytes())
