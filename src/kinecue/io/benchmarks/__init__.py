"""The files of public benchmarks. Their splits are in `kinecue.takes`."""
