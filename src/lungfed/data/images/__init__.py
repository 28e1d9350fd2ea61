"""Decoding images, and cutting them into windows."""
