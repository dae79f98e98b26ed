from ..engine.estimating import estimate as estimate
