"""The models that answer questions, each behind the `Decider` interface in `base`."""
