"""Global alignment: costs, distances, single alignments and gradients."""
