"""Whether a second web process shares the snapshot's memory."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from benchmarks.measure import Row, size
from benchmarks.scale.answers import RECOMMENDATIONS, Client
from benchmarks.scale.mappings import children, mappings
from ratings.progress import Progress
from tests.support.site import Site


def rows(site: Site, tokens: Sequence[str], progress: Progress) -> Iterator[Row]:
    def ask(seed: int) -> None:
        # A new connection now and then, so that both processes get some.
        with closing(Client(site, tokens, seed)) as client:
            for _ in range(20):
                client.call(RECOMMENDATIONS)

    with site, ThreadPoolExecutor(8) as pool:
        progress("Asking both web processes, so that they touch the snapshot")
        list(pool.map(ask, range(200)))
        first, second = map(mappings, children(site.popen.pid))
    apart, together = (first.snapshot[name] + second.snapshot[name] for name in ("Rss", "Pss"))
    yield Row(
        "The snapshot in two web processes",
        f"{size(together)} together; each has {size(max(first.total['Anonymous'], second.total['Anonymous']))} besides",
        f"{size(apart)} if each had a copy",
        f"{apart / together:.2f}×",
        "shared",
        first.paths == second.paths and together < 0.75 * apart,
    )
