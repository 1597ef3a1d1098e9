"""Compiling the kernels ahead, so that the first large table does not wait for it."""


def compile_kernels() -> None:
    from pyfuncs.methods import optics

    optics.warm_up()
