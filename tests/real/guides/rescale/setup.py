from setuptools import setup
from torch.utils.cpp_extension import BuildExtension, CUDAExtension

setup(
    name="rescale",
    version="1.0",
    ext_modules=[CUDAExtension("rescale", ["rescale.cu"])],
    cmdclass={"build_ext": BuildExtension},
)
