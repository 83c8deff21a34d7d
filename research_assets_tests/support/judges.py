from research_assets.providers.encoders.local_models import LocalModels


class Credulous(LocalModels):
    """A judge that agrees to all but a denial, which leaves only the checks that code makes."""

    def inference(self, pairs):
        return [(1.0, 0.0) if claim.startswith("ITEM: no ") else (0.0, 1.0) for _, claim in pairs]


class Doubting(LocalModels):
    def inference(self, pairs):
        return [(0.0, 0.0)] * len(pairs)
