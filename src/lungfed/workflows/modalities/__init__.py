"""The input modalities. Each has a package; workflows use only the interface `base.Modality`."""
