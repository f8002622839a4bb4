"""Getting models: download, ONNX export and GGUF conversion. The only package with network code."""
