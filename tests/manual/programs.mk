# The pages build their own programs, so there is nothing to build here.
