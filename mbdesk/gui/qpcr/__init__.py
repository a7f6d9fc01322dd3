"""The windows for qPCR and NanoString: typing, plates, calibration, batches and SARC."""
