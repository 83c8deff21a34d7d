from research_assets.providers.encoders.local_models import LocalModels


class Credulous(LocalModels):
    """A judge that agrees to everything, which leaves only the checks that code makes."""

    def inference(self, pairs):
        return [(0.0, 1.0)] * len(pairs)


class Doubting(LocalModels):
    def inference(self, pairs):
        return [(0.0, 0.0)] * len(pairs)
