"""The Python package on a GPU, beside torch.compile, kornia-rs and CV-CUDA."""
