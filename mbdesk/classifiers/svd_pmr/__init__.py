"""TL-SVDPMR: singular value decomposition, Tomek links and a penalised multinomial regression.

Paper: "Addressing Class Overlap in Sonic Hedgehog Medulloblastoma Molecular Subtypes Classification
Using Under-Sampling and SVD-Enhanced Multinomial Regression". Unlike the paper's, this model takes
samples that lack probes.
"""
